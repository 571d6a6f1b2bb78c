// Statements are told on the lane of the target's database.

/** Returns an event for each statement, and another for its reply if something came between the two. */
function statementEvents(h) {
  const isHousekeeping = housekeepingTest(h);
  return h.statements.flatMap((statement) => {
    const { arrived, answered, result } = statement;
    const signature = `${senderOf(statement)} ${statement.id} ${result?.text}`;
    const sent = { type: "statement", at: arrived, statement, signature, housekeeping: isHousekeeping(statement) };
    const apart = answered && (statement.hold || statement.lost || h.marks.some(({ at }) => arrived.seq < at.seq && at.seq < answered.seq));
    return apart ? [sent, { type: "result", at: answered, statement, signature: `result ${signature}` }] : [{ ...sent, whole: Boolean(answered) }];
  });
}

/** Returns a test for housekeeping: the statements that keep a queue or a timer going, and do not name an operation. */
function housekeepingTest(h) {
  const queues = new Set(h.statements.filter((statement) => statement.blocking).map((statement) => statement.store));
  const runs = Map.groupBy(h.statements, (statement) => statement.id);
  const occasions = h.deliveries.length + h.requests.length + h.webhooks.length + h.claims.length;
  const names = h.operations.map((op) => op.id);
  const namesOperation = ({ sql, values }) => [sql, ...(values ?? [])].some((text) => names.some((name) => text.includes(name)));
  const isPeriodic = ({ id }) => id && runs.get(id).length > occasions;
  return (statement) => Boolean(statement.blocking || ((queues.has(statement.store) || isPeriodic(statement)) && !namesOperation(statement)));
}

function resultLabel({ result }) {
  if (result.code) return el("b.loss", `error ${result.code}`);
  return [result.text !== "COMMIT" && el("span.key", result.text), result.committed && el("b.final", " ● commit")];
}

function drawStatement(layout, { statement, whole }) {
  const lost = statement.lost && !statement.answered;
  const label = [
    speaker(`${senderOf(statement)} to the database`),
    roleLabel(layout, statement),
    statement.store && el("span.key", statement.store + " "),
    el("code", statement.name),
    " ",
    whole && resultLabel(statement),
    lost && el("b.loss", "statement lost"),
  ];
  const classes = lost ? ".cut" : statement.hold || statement.fault ? ".cited" : ".sql";
  const [from, to] = [layout.worker(statement.worker, statement.role), layout.own()];
  return { shape: arrow(from, lost ? layout.network : to, classes, label), detail: () => statementView(statement) };
}

function drawResult(layout, { statement }) {
  const label = [
    speaker(`the database to ${senderOf(statement)}`),
    statement.lost && [el("b.loss", "reply lost"), " · "],
    el("code", statement.name),
    " ",
    resultLabel(statement),
  ];
  const to = layout.worker(statement.worker, statement.role);
  return { shape: arrow(layout.own(), statement.lost ? layout.network : to, statement.lost ? ".back.cut" : ".back", label), detail: () => statementView(statement) };
}

function drawStatements(layout, { folded }) {
  const commits = folded.filter(({ statement }) => statement.result.committed).length;
  return {
    shape: band(".again", `⋯ ${counted(folded.length, "statement")}, with ${counted(commits, "commit")}`),
    detail: () => drawFolded(layout, folded),
  };
}

function statementView({ sql, values, connection, result, fault }) {
  return el("div.detail", block(sql), fields([["Values", values?.join(", ")], ["Connection", String(connection)], ["Result", result?.text], ["Fault", fault]]));
}
