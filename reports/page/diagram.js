// The sequence diagram is a CSS grid with two columns a lane, so that its text wraps and its rows can open.

function diagram(trial, { events, brief }) {
  const all = allLanes(trial.history, !brief);
  const layout = layOut(trial, brief ? usedLanes(trial, all, events) : all, all);
  return sequence(layout, events.map((event) => drawEvent(layout, event)));
}

function sequence(layout, rows) {
  const node = el("div.diagram", { role: "group", "aria-label": "Sequence diagram" }, laneTitles(layout.lanes), rows);
  node.style.setProperty("--lanes", layout.lanes.length);
  return node;
}

/** Names the sender of a request or a statement. */
const senderOf = ({ worker, role }) => (worker === "payer" ? "the payer" : role ? `worker ${worker} (${role})` : `worker ${worker}`);

function drawEvent(layout, event) {
  const { shape, detail } = drawers[event.type](layout, event);
  const line = [el("time", duration(event.at.ms)), el("span.track", shape)];
  const classes = `.event.${event.type}${event.weight === weights.key ? ".vital" : ""}`;
  return detail ? lazy(`details${classes}`, line, detail) : el(`div${classes}`, el("div", line));
}

/** Draws the events of a fold. They get lane titles of their own if the diagram has left lanes out. */
function drawFolded(layout, folded) {
  const whole = layOut(layout.trial, layout.all, layout.all);
  const rows = batches(folded, 150, (event) => drawEvent(whole, event));
  return layout.lanes.length < layout.all.length ? sequence(whole, rows) : el("div", rows);
}

function place(node, from, to) {
  node.style.setProperty("--from", from);
  node.style.setProperty("--to", to);
  return node;
}

/** Draws an arrow between the middles of two lanes. A cut one ends in a cross. Its label may run past its head. */
function arrow(from, to, classes, label) {
  const [tail, head] = [2 * from + 2, 2 * to + 2];
  const [way, room] = from < to ? ["right", [tail, -1]] : ["left", [1, tail]];
  return [place(el(`span.label.${way}${classes}`, label), ...room), place(el(`span.arrow.${way}${classes}`), Math.min(tail, head), Math.max(tail, head))];
}

/** Draws a note over the middle of a lane, or as near to that as the diagram's edges allow. */
function note(lane, classes, ...content) {
  const node = el(`span.note${classes}`, content);
  node.style.setProperty("--lane", lane);
  return node;
}

const band = (classes, ...content) => el(`span.band${classes}`, el("span", content));
const speaker = (text) => el("span.unseen", `${text}: `);

const outcomes = {
  replayed: "replayed, no new effect",
  mismatched: "key known with other parameters",
  conflicted: "key in flight",
  unchanged: "nothing to change",
  stale: "stale: lag hid an effect",
  committed: "",
  read: "",
};

const requestTitles = { lookup: "Look-up", unrouted: "No such route", paying: "Pays" };

const signals = {
  killed: { sign: "✕", classes: ".fault.stop" },
  terminated: { sign: "✕", classes: ".fault.stop" },
  paused: { sign: "‖", classes: ".fault.stop" },
  resumed: { sign: "▸", classes: ".fault" },
};

/** Names a mark's kind unless its text does, so that a kind needs no entry here. */
function markText({ kind, text }) {
  const name = kind.replaceAll("-", " ");
  return text.includes(name) ? text : [name, text].filter(Boolean).join(": ");
}

const drawers = {
  delivery(layout, { delivery }) {
    const op = layout.h.operations[delivery.operation - 1];
    const what = layout.h.operations.length > 1 ? ` of operation ${delivery.operation}` : "";
    const changed = delivery.changed && el("mark", "changed parameters");
    return {
      shape: note(layout.worker(delivery.worker), ".given", speaker(`worker ${delivery.worker}`), `↓ Delivery ${delivery.n}${what} `, changed),
      detail: op && (() => el("div.detail", parameters(op, delivery.changed ? op.changed : op.params))),
    };
  },

  request(layout, event) {
    const { request, attempt } = event;
    const [from, to] = [layout.worker(request.worker, request.role), layout.destination(request.destination)];
    const dropped = request.outcome === "dropped";
    const label = [
      speaker(`${senderOf(request)} to ${request.destination}`),
      roleLabel(layout, request),
      el("b", attempt ? `Attempt ${attempt}` : request.turn ? `Turn ${request.turn.n}` : (requestTitles[request.class] ?? "Call")),
      attempt && layout.h.operations.length > 1 && event.operation && ` for operation ${event.operation}`,
      " ",
      el("code", request.route || `${request.method} ${request.url}`),
      " ",
      keyLabel(event),
      event.changes.some((change) => !change.key) && [" ", el("mark", "parameters changed")],
      dropped && [" ", el("b.loss", "request lost", request.fault ? ` (${request.fault})` : " (dropped)")],
      request.source && [" ", sourceLabel(request.source)],
    ];
    const classes = (dropped ? ".cut" : "") + (layout.cited.has(request.n) ? ".cited" : "");
    return { shape: arrow(from, dropped ? layout.network : to, classes, label), detail: () => exchange(event) };
  },

  response(layout, event) {
    const { request } = event;
    const [from, to] = [layout.destination(request.destination), layout.worker(request.worker, request.role)];
    const listed = (effect) => request.response?.body?.includes(`"${effect.id}"`);
    const found = request.class === "lookup" && request.outcome === "read" && layout.h.effects.find((effect) => !effect.operation && listed(effect));
    const fault = faultText(request);
    const uneventful = ["call", "turn"].includes(request.class) && request.outcome === "unchanged";
    const answer = [request.response?.status, !uneventful && (outcomes[request.outcome] ?? request.outcome)].filter(Boolean).join(" ");
    const label = [
      speaker(`${request.destination} to ${senderOf(request)}`),
      fault && [el("b.loss", fault), answer && " · "],
      answer,
      request.turn && uneventful && modelAnswer(request.response?.calls),
      found && [", has ", el("code", short(found.id))],
      event.subject && ` (to ${event.subject})`,
    ];
    return { shape: arrow(from, request.lost ? layout.network : to, request.lost ? ".back.cut" : ".back", label), detail: () => exchange(event) };
  },

  commit(layout, { effects, wrong }) {
    const [first] = effects;
    const lane = first.operation ? layout.own() : layout.destination(layout.h.requests[first.request - 1]?.destination);
    const title = el("b", wrong ? `▲ ${wrong}` : first.operation ? "● read" : "● commit");
    const kind = first.kind + (first.update ? " update" : "");
    const recipient = first.recipient && ` to ${first.recipient}`;
    if (effects.length === 1) return { shape: note(lane, wrong ? ".extra" : ".effect", title, ` ${kind} `, el("code", first.id), recipient) };
    return {
      shape: note(lane, ".effect", title, ` ${number(effects.length)} × ${kind}`),
      detail: () => el("div.detail", block(effects.map((effect) => effect.id).join("\n"))),
    };
  },

  statement: (layout, event) => drawStatement(layout, event),
  result: (layout, event) => drawResult(layout, event),
  statements: (layout, event) => drawStatements(layout, event),

  gone: (layout, { effect }) => ({ shape: note(layout.own(), ".given", el("b", "○ gone"), ` ${effect.kind} `, el("code", effect.id)) }),

  reply: (layout, event) => drawClaim(layout, event, "Reply"),
  status: (layout, event) => drawClaim(layout, event, event.claim.review ? "Operator's view" : "Status"),

  webhook(layout, { webhook }) {
    const effect = layout.h.effects[webhook.effect - 1];
    const cause = effect ? layout.h.requests[effect.request - 1] : layout.h.requests.find((request) => request.declined_later);
    const from = layout.destination(cause?.destination);
    const label = [el("b", "Webhook "), el("code", webhook.type), " ", el("span.key", short(webhook.event)), webhook.status ? ` answered ${webhook.status}` : " not answered"];
    return { shape: arrow(from, layout.worker(webhook.worker), "", label) };
  },

  mark(layout, { mark, subject }) {
    if (mark.kind === "skipped") return { shape: band(".jump", el("b", "» "), mark.text) };
    if (mark.kind === "advanced") return { shape: band(".jump", el("b", "» time jump "), mark.text) };
    if (mark.kind === "cut" || mark.kind === "store-fault") return { shape: note(layout.network, ".fault", el("b", "✕ "), subject && `${subject} `, mark.text) };
    if (mark.kind === "held" || mark.kind === "released") return { shape: note(layout.network, ".gate", subject && `${subject} `, mark.text || mark.kind) };
    const whose = mark.worker && `worker ${mark.worker}: `;
    if (mark.kind === "waited") return { shape: band(".wait", whose, markText(mark)) };
    if (warningKinds.includes(mark.kind)) return { shape: band(".warn", whose, markText(mark)) };
    if (mark.kind === "store-down") return { shape: band(".outage", el("b", "✕ "), markText(mark)) };
    if (!mark.worker) return { shape: band("", markText(mark)) };
    const [lane, who] = [layout.worker(mark.worker), `worker ${mark.worker}`];
    const signal = signals[mark.kind];
    if (signal) return { shape: note(lane, signal.classes, el("b", `${signal.sign} ${who} ${mark.kind} `), mark.text) };
    if (mark.kind === "blocked") return { shape: note(lane, ".fault", speaker(who), el("b", "⊘ blocked "), mark.text) };
    return { shape: note(lane, ".given", speaker(who), mark.kind === "recovered" ? `↓ ${mark.text}` : markText(mark)) };
  },

  gap(layout, { folded }) {
    const events = unfolded(folded);
    const commits = events.filter((event) => event.type === "commit");
    const extra = commits.filter((event) => event.wrong).length;
    const kinds = Map.groupBy(commits.flatMap((event) => (event.wrong ? [] : event.effects)), (effect) => effect.kind);
    const named = [...kinds].map(([kind, effects]) => `${number(effects.length)} × ${kind}`);
    if (extra) named.push(el("b.loss", counted(extra, "extra effect")));
    const rest = events.length - commits.length;
    const parts = [...named, rest && counted(rest, "more event")].filter(Boolean);
    return { shape: band(".again", "⋯ ", parts.map((part, i) => [i > 0 && ", ", part])), detail: () => drawFolded(layout, folded) };
  },

  loop(layout, { folded, rounds }) {
    const extra = folded.filter((event) => event.wrong).length;
    const span = duration(folded.at(-1).at.ms - folded[0].at.ms);
    return {
      shape: band(".again", `↻ the same ${counted(rounds, "more time")} in ${span}`, extra && [", with ", el("b.loss", counted(extra, "extra effect"))]),
      detail: () => drawFolded(layout, folded),
    };
  },
};

/** Names the role that sent a request or a statement, where the lane does not. */
function roleLabel(layout, { worker, role }) {
  return role && !layout.lanes[layout.worker(worker, role)].role && [el("span.sender", { "aria-hidden": "true" }, role), " "];
}

function modelAnswer(calls) {
  return calls ? calls.map((call) => [", calls ", el("code", call.tool), " ", el("span.key", short(call.id))]) : ", a text";
}

function keyLabel({ request, last, changes }) {
  const key = request.key ?? request.ignored_key;
  const changed = changes.some((change) => change.key);
  if (!key) return changed ? el("mark", "key dropped") : request.class === "write" && el("span.key", "no key");
  const value = el("code", short(key));
  const label = changed ? el("mark", "new key ", value) : el("span.key", last ? "same key " : "key ", value);
  return [label, !request.key && el("span.key", " (ignored)")];
}

function faultText({ lost, fault }) {
  if (lost) return fault ? `response lost (${fault})` : "response lost";
  return fault && `fault: ${fault}`;
}

function drawClaim(layout, { claim, reads, until }, title) {
  const which = layout.h.operations.length > 1 ? ` on operation ${claim.operation}` : "";
  const again = reads > 1 && el("small", ` read ${number(reads)} times, until ${duration(until.ms)}`);
  return {
    shape: note(layout.worker(claim.worker), ".said", speaker(`worker ${claim.worker}`), `${title}${which}: `, stated(claim, "from"), again),
    detail: () => el("div.detail", claimView(claim)),
  };
}

/** Keeps both ends of a long identifier, since either may be what differs. */
function short(text) {
  const letters = [...text];
  return letters.length > 20 ? `${letters.slice(0, 9).join("")}…${letters.slice(-6).join("")}` : text;
}
