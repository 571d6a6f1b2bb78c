// A few statements explain a key event, such as the UPDATE that claims a job just before its mail is sent.

/** Returns the statements that explain some key requests, some faulted statements and, if there are any, the target's own effects. */
function nearStatements(events, requests, faulted, hasOwnEffects) {
  const sent = events.filter((event) => event.type === "statement" && (!event.housekeeping || faulted.includes(event)));
  const changes = sent.filter(({ statement }) => statement.result?.changed);
  const hit = faulted.flatMap((event) => withItsTransaction(sent, event));
  const hitIDs = new Set(hit.map(({ statement }) => statement.id));
  const repeats = aFewOfEach(changes.filter(({ statement }) => hasOwnEffects || hitIDs.has(statement.id)), ({ statement }) => statement.id);
  const errors = aFew(sent.filter(({ statement }) => statement.result?.code));
  const written = [...requests.flatMap((event) => changesAround(events, changes, event)), ...repeats];
  return wholeExchanges(events, [...hit, ...errors, ...written, ...written.flatMap((event) => endOfTransaction(sent, event))]);
}

const onSameConnection = ({ statement: a }, { statement: b }) => a.store === b.store && a.connection === b.connection;

/** Returns the last statements that led up to one on its connection, since anything was made final there. */
function withItsTransaction(sent, event) {
  const earlier = sent.filter((other) => onSameConnection(other, event) && other.at.seq < event.at.seq);
  const start = earlier.findLastIndex(({ statement }) => statement.ends || statement.result?.committed) + 1;
  return [...earlier.slice(start).slice(-2), event];
}

/** Returns the COMMIT or ROLLBACK that a change waited for, if it waited for one. */
function endOfTransaction(sent, change) {
  if (change.statement.result.committed) return [];
  return sent.find((other) => other.statement.ends && onSameConnection(other, change) && other.at.seq > change.at.seq) ?? [];
}

/** Returns the sender's last change before a request and its first one after, unless another of its requests lies between. */
function changesAround(events, changes, { request, at }) {
  const bySender = (event) => senderOf(event.statement ?? event.request) === senderOf(request);
  const own = [...changes, ...events.filter((event) => event.attempt && event.type === "request")].filter(bySender).sort((a, b) => a.at.seq - b.at.seq);
  return [own.findLast((event) => event.at.seq < at.seq), own.find((event) => event.at.seq > at.seq)].filter((event) => event?.statement);
}
