// The review queue has what an operator would work from, beside what only the harness knows: the effects.

function drawQueue() {
  const rows = index.rows.filter((row) => row.review);
  if (!rows.length) return byID("queue").append(el("p.card.empty", "No operation was left unknown."));
  const titles = ["Trial and state", "Parameters", "Attempts", "Evidence"];
  const entry = (row) => {
    const node = el("div");
    readTrial(row)
      .then((trial) => el("div", trial.operations.map((op) => queued(row, trial, op, titles))))
      .catch(problem)
      .then((content) => node.append(content));
    return node;
  };
  byID("queue").append(el("div.card", batches(rows, 5, entry)));
}

function queued(row, trial, op, titles) {
  const h = trial.history;
  const reviewed = h?.claims.findLast((claim) => claim.operation === op.n && claim.review && ["unknown", "pending"].includes(claim.state));
  if (!op.unknown && !reviewed) return null;
  const claim = (op.unknown ? (op.stored ?? op.saw) : reviewed) ?? {};
  const attempts = h?.requests.filter((request) => request.class === "write" && operationOf(h, request) === op.n).length;
  const given = (text) => (text ? block(indented(text)) : el("p.quiet", trial.trimmed ? "Not kept in a long run." : "The target gave none."));
  const columns = [
    [
      el("p", trialLink(row)),
      el("p.state", claim.state ?? "unknown", el("small", op.unknown ? " after settling" : ` at review; later ${(op.stored ?? op.saw)?.state ?? "resolved"}`)),
      el("p.quiet", `${h?.setting.own ? "It" : "The destination"} has ${counted(op.effects.length, "effect")}.`),
    ],
    parameters(op, h?.operations[op.n - 1]?.params ?? {}),
    [given(claim.attempts), attempts > 0 && el("p.quiet", `The harness saw ${counted(attempts, "attempt")}.`)],
    given(claim.evidence),
  ];
  return el("div.queued", columns.map((content, i) => el("div", el("h4", titles[i]), content)));
}
