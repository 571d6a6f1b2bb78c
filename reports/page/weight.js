// An event's weight says how much a reader needs it. A diagram that is short of room folds the lightest events first.

const weights = {
  aside: 0, // most statements, and the harness's remarks on its own waiting
  plain: 1,
  near: 2, // the rows that the target changed around a key event
  context: 3, // how the operation ended, and the time that passed
  key: 4, // what the verdict rests on, and the faults: never folded
};

// The marks that a reader must not miss.
const warningKinds = ["doubt", "error", "missed", "cut-short", "unreachable"];
const faultKinds = ["killed", "terminated", "paused", "resumed", "held", "released", "cut", "raced", "advanced", "outwaited", "crowded", "store-down", "store-up", "store-fault", "reachable"];
// The marks that say how the harness waited for the target. A short story leaves them out.
const waitingKinds = ["waited", "started", "settling", "watched", "idle"];
const asideKinds = [...waitingKinds, "skipped", "recovered", "reached", "unfollowed"];

// The rules that rest on effects alone. Any other may rest on what the target said.
const effectRules = ["duplicate-effect", "wrong-effect"];

/** Sets the weight of each event of a trial. */
function weigh(trial, events) {
  const raise = (some, weight) => some.forEach((event) => (event.weight = Math.max(event.weight, weight)));
  for (const event of events) event.weight = event.statement || asideKinds.includes(event.mark?.kind) ? weights.aside : weights.plain;

  const findings = leadingFindings(trial);
  const effects = keyEffects(trial, findings, events);
  const faults = keyFaults(events);
  const numbers = new Set([...findings.flatMap(({ requests }) => aFew(requests ?? [])), ...effects.map((event) => event.effects[0].request)]);
  const requests = events.filter((event) => event.type === "request" && numbers.has(event.request.n));
  const claims = keyClaims(trial, findings, events);
  const restsOnClaims = !findings.length || findings.some(({ rule }) => !effectRules.includes(rule));
  const statements = faults.filter((event) => event.type === "statement");

  raise([...effects, ...faults, ...wholeExchanges(events, [...requests, ...faults])], weights.key);
  raise(triggers(events, [...requests, ...statements, ...effects.filter(isOwnEffect)]), weights.key);
  raise(restsOnClaims ? [...claims, ...triggers(events, claims), ...unansweredWebhooks(events)] : [], weights.key);
  raise(claims.slice(-1), weights.context);
  raise(longestSkip(events), weights.context);
  raise(wholeExchanges(events, recoveries(events, faults)), weights.context);
  raise(trial.operations.some((op) => op.unfinished) ? events.filter(({ mark }) => ["idle", "stalled"].includes(mark?.kind)).slice(-1) : [], weights.context);
  raise(nearStatements(events, requests, statements, effects.some(isOwnEffect)), weights.near);
}

/** Keeps a few items whole. Of many, it keeps the first two and the last. */
const aFew = (items) => (items.length > 4 ? [items[0], items[1], items.at(-1)] : items);
const aFewOfEach = (items, kindOf) => [...Map.groupBy(items, kindOf).values()].flatMap(aFew);
const isOwnEffect = (event) => event.type === "commit" && Boolean(event.effects[0].operation);

/** Returns the findings and questions that decide the verdict or, if there are none, the warnings. */
function leadingFindings(trial) {
  const deciding = [...trial.findings.filter(counts), ...openQuestions(trial)];
  return aFewOfEach(deciding.length ? deciding : trial.findings, ({ rule }) => rule);
}

/** Returns the extra effects with those that they repeat. Without any, it returns the effects of every kind. */
function keyEffects(trial, findings, events) {
  const commits = events.filter((event) => event.type === "commit");
  const kindOf = (event) => event.effects[0].kind;
  const extra = aFewOfEach(commits.filter((event) => event.wrong), kindOf);
  if (!extra.length) return aFewOfEach(commits, kindOf);

  const cited = new Set(findings.flatMap(({ requests }) => requests ?? []));
  const originals = (copy) => {
    const op = trial.operations.find(({ extra }) => extra.includes(copy.effects[0].n));
    const alike = commits.filter((event) => !event.wrong && kindOf(event) === kindOf(copy) && event.effects.some(({ n }) => op.effects.includes(n)));
    const named = alike.filter((event) => cited.has(event.effects[0].request));
    return aFew(named.length ? named : alike);
  };
  return [...extra, ...extra.flatMap(originals)];
}

/** Returns what the harness broke, held or signalled. */
function keyFaults(events) {
  const faultOf = ({ type, request, statement, delivery, mark }) => {
    if (type === "request") return (request.fault || request.hold || request.lost || ["dropped", "stale"].includes(request.outcome)) && `${request.route} ${request.fault} ${request.outcome}`;
    if (type === "statement") return (statement.fault || statement.hold || statement.lost) && `${statement.id} ${statement.fault}`;
    if (type === "delivery") return (delivery.changed || delivery.lost) && type;
    if (type === "mark") return (faultKinds.includes(mark.kind) || warningKinds.includes(mark.kind)) && mark.kind;
    return type === "gone" && type;
  };
  return aFewOfEach(events.filter(faultOf), faultOf);
}

/** Returns the events of the same requests and statements as some events: both directions, and the effects. */
function wholeExchanges(events, some) {
  const rows = new Set(some.map((event) => event.request ?? event.statement).filter(Boolean));
  const numbers = new Set(some.map((event) => event.request?.n).filter(Boolean));
  const made = events.filter((event) => event.type === "commit" && numbers.has(event.effects[0].request));
  return [...events.filter((event) => rows.has(event.request ?? event.statement)), ...aFewOfEach(made, (event) => event.effects[0].request)];
}

/** Returns the claims in which the target changes its word on an operation, and its last reply and status. */
function keyClaims(trial, findings, events) {
  const named = trial.operations.filter(({ n }) => findings.some(({ operation }) => operation === n));
  const operations = aFew(trial.operations.length > 2 && named.length ? named : trial.operations).map(({ n }) => n);
  const claims = events.filter(({ claim }) => operations.includes(claim?.operation));
  const gist = ({ claim }) => `${claim.state} ${claim.receipt} ${claim.review} ${trial.history.deliveries[claim.delivery - 1]?.changed}`;
  const turns = (series) => {
    const changed = series.filter((event, i) => i === 0 || gist(event) !== gist(series[i - 1]));
    return [...aFew(changed), series.at(-1)];
  };
  const kept = new Set([...Map.groupBy(claims, ({ type, claim }) => `${type} ${claim.operation}`).values()].flatMap(turns));
  return claims.filter((event) => kept.has(event));
}

const unansweredWebhooks = (events) => aFew(events.filter(({ webhook }) => webhook && !(webhook.status >= 200 && webhook.status < 300)));

/** Returns what set each of some events off: the last delivery, webhook or run of recover before it. */
function triggers(events, some) {
  const all = events.filter(({ delivery, webhook, mark }) => delivery || webhook || mark?.kind === "recovered");
  const workerOf = (event) => (event.request ?? event.statement ?? event.delivery ?? event.webhook ?? event.mark).worker;
  return some.flatMap((event) => {
    const earlier = all.filter(({ at }) => at.seq < event.at.seq);
    const delivery = (event.request ?? event.claim)?.delivery;
    if (delivery) return earlier.filter((trigger) => trigger.delivery?.n === delivery);
    if (event.claim) return [];
    // A reading does not tell whose row it shows, so each worker's last trigger may be the one.
    const last = [...Map.groupBy(earlier, workerOf).values()].map((own) => own.at(-1));
    return isOwnEffect(event) ? last : last.filter((trigger) => workerOf(trigger) === workerOf(event));
  });
}

/** Returns how the target went on after the first fault: its attempts at a write that was hit, and its look-ups. */
function recoveries(events, faults) {
  const aim = ({ request }) => `${request.route} ${request.write} ${request.turn?.n}`;
  const hit = new Set(faults.filter(({ request }) => request).map(aim));
  const first = Math.min(...faults.map(({ at }) => at.seq));
  const later = events.filter(({ type, at }) => type === "request" && at.seq > first);
  const retries = later.filter((event) => hit.has(aim(event)));
  return [...retries.slice(0, 1), ...retries.slice(-1), ...later.filter(({ request }) => request.class === "lookup" && request.outcome === "read").slice(0, 1)];
}

/** Returns the mark that skips most time between the first key event and the last. */
function longestSkip(events) {
  const isKey = (event) => event.weight === weights.key;
  const between = events.slice(events.findIndex(isKey), events.findLastIndex(isKey) + 1);
  const skips = between.flatMap((event, i) => (event.mark?.kind === "skipped" ? { event, seconds: (between[i + 1].at.skipped ?? 0) - (between[i - 1].at.skipped ?? 0) } : []));
  return skips.sort((a, b) => b.seconds - a.seconds).slice(0, 1).map(({ event }) => event);
}
