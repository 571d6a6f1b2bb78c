// A story is a trial's history as one ordered list of events, without drawing them.
// Events with equal signatures differ in nothing that a reader looks for.

/** Tells a trial in the list of trials. Only a long story is folded. */
function story(trial) {
  const events = foldLoops(foldStatements(trial.history, allEvents(trial)));
  return { events: foldToFit(events, { rows: 45, from: weights.aside }) };
}

/** Tells a trial beside its finding, in less than a screen. */
function shortStory(trial) {
  const events = allEvents(trial).filter((event) => event.weight > weights.aside || !waitingKinds.includes(event.mark?.kind));
  return { events: foldToFit(foldLoops(withoutEchoes(trial.history, events)), { rows: 19, from: weights.plain }), brief: true };
}

/** Leaves out the marks that only repeat a neighbour: that a lost exchange was dropped, or that a killed worker hung up. */
function withoutEchoes(h, events) {
  const kills = h.marks.filter(({ kind }) => kind === "killed");
  return events.filter(({ mark, at }) => {
    const row = h.requests[mark?.request - 1] ?? h.statements[mark?.statement - 1];
    if (!row?.lost) return true;
    if (mark.kind === "released") return false;
    return at !== row.left || !kills.some((kill) => kill.worker === row.worker && row.arrived.seq < kill.at.seq && kill.at.seq < row.answered?.seq);
  });
}

function allEvents(trial) {
  const h = trial.history;
  const events = [
    ...h.deliveries.map((delivery) => ({ type: "delivery", at: delivery.began, delivery, signature: `delivery ${delivery.n}` })),
    ...exchanges(h),
    ...statementEvents(h),
    ...h.effects.map((effect) => {
      const wrong = excess(trial, effect);
      return { type: "commit", at: effect.at, effects: [effect], wrong, signature: `commit ${wrong ? effect.kind + wrong : effect.n}` };
    }),
    ...h.effects.filter((effect) => effect.gone).map((effect) => ({ type: "gone", at: effect.gone, effect, signature: `gone ${effect.n}` })),
    ...h.claims.map((claim) => ({
      type: claim.delivery ? "reply" : "status",
      at: claim.at,
      claim,
      signature: JSON.stringify([claim.delivery, claim.operation, claim.state, claim.receipt, claim.attempts, claim.evidence, claim.review, claim.failed]),
    })),
    ...h.requests.filter((request) => request.left).map(hangUp),
    ...h.webhooks.map((webhook) => ({ type: "webhook", at: webhook.sent, webhook, signature: `${webhook.event} ${webhook.worker} ${webhook.status}` })),
    ...h.marks.filter((mark) => mark.kind !== "settled").map((mark) => ({ type: "mark", at: mark.at, mark, signature: `${mark.kind} ${mark.worker} ${mark.text}` })),
  ];
  events.sort((a, b) => a.at.seq - b.at.seq);
  nameRequests(events);
  if (events.at(-1)?.mark?.kind === "settling") events.pop();
  const joined = joinCommits(joinStatusReads(events));
  weigh(trial, joined);
  return joined;
}

/** Makes one event of the effects that a batch commits in a row. An extra effect stays by itself. */
function joinCommits(events) {
  const joins = (a, b) => (a.operation ? a.at.seq === b.at.seq : a.request && a.request === b.request) && a.kind === b.kind;
  const told = [];
  for (const event of events) {
    const last = told.at(-1);
    const bothDue = event.type === "commit" && last?.type === "commit" && !event.wrong && !last.wrong;
    if (bothDue && joins(last.effects[0], event.effects[0])) last.effects.push(...event.effects);
    else told.push(event);
  }
  return told;
}

function hangUp(request) {
  const mark = { kind: "cut", request: request.n, text: `is given up by worker ${request.worker}` };
  return { type: "mark", at: request.left, mark, signature: mark.text };
}

/** Returns each request and response, with what changed since the operation's last attempt at the same write. */
function exchanges(h) {
  const latest = new Map();
  const attempts = [];
  const commits = new Map(h.effects.map((effect) => [effect.request, effect.at]));
  return h.requests.flatMap((request) => {
    const sent = { type: "request", at: request.arrived, request, changes: [] };
    if (request.class === "write") {
      const operation = (sent.operation = operationOf(h, request));
      const series = JSON.stringify([operation, request.destination, request.write || request.route]);
      // Findings number an operation's attempts across its writes.
      sent.attempt = attempts[operation] = (attempts[operation] ?? 0) + 1;
      sent.last = latest.get(series);
      latest.set(series, sent);
      if (sent.last) sent.changes = changes(sent.last.request, request);
    }
    const gist = `${senderOf(request)} ${request.route} ${request.write} ${request.turn?.n} ${request.outcome} ${request.fault} ${request.lost}`;
    sent.signature = `request ${gist} ${sent.changes.map((change) => change.name)}`;
    if (request.outcome === "dropped" || request.pays_for || !(request.answered || request.lost)) return [sent];
    const before = commits.get(request.n) ?? request.arrived;
    const at = request.answered ?? { ...before, seq: before.seq + 0.5 };
    return [sent, { ...sent, type: "response", at, signature: `response ${gist} ${request.response?.status}` }];
  });
}

/** Says which request a gate's mark is about, and a response too if other traffic came between. */
function nameRequests(events) {
  const names = new Map();
  let latest;
  for (const event of events) {
    if (event.type === "request") names.set(event.request.n, requestName(event));
    if (event.type === "mark") event.subject = names.get(event.mark.request);
    if (event.type === "response" && event.request !== latest) event.subject = names.get(event.request.n);
    latest = event.request ?? latest;
  }
}

function requestName({ attempt, request }) {
  if (attempt) return `attempt ${attempt}`;
  if (request.turn) return `turn ${request.turn.n}`;
  return request.class === "lookup" ? "look-up" : "call";
}

function changes(last, next) {
  const key = (request) => request.key ?? request.ignored_key;
  const [before, after] = [last, next].map((request) => new Map(Object.entries(request.params ?? {})));
  const all = [
    { name: "idempotency key", key: true, before: key(last), after: key(next) },
    ...[...new Set([...before.keys(), ...after.keys()])].map((name) => ({ name, before: before.get(name), after: after.get(name) })),
  ];
  return all.filter((change) => change.before !== change.after);
}

/** Counts a status read that says nothing new with the one before, until the harness does something. */
function joinStatusReads(events) {
  const latest = new Map();
  return events.filter((event) => {
    if (event.type === "delivery" || event.mark?.kind === "advanced" || event.mark?.kind === "killed") latest.clear();
    if (event.type !== "status") return true;
    const last = latest.get(event.claim.operation);
    if (last?.signature === event.signature) {
      last.reads++;
      last.until = event.at;
      return false;
    }
    event.reads = 1;
    latest.set(event.claim.operation, event);
    return true;
  });
}
