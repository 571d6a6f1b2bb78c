// The sequence diagram is a CSS grid with two columns a lane, so that its text wraps and its rows can open.

function diagram(trial, events) {
  const h = trial.history;
  const senders = senderLanes(h);
  const asksModel = h.requests.some((request) => request.class === "turn");
  const isModel = (name) => asksModel && name === "model";
  const destinations = distinct(h.requests.map((request) => request.destination)).filter((name) => !isModel(name));
  const hasOwn = h.setting.own?.length > 0 || h.statements.length > 0;
  if (!destinations.length && (h.setting.contracts?.length || !hasOwn)) destinations.push(h.setting.contracts?.[0]?.name ?? "");
  if (asksModel) destinations.unshift("model");
  const network = senders.length;
  const layout = {
    trial,
    h,
    network,
    worker: (name, role) => Math.max(senders.findIndex((lane) => lane.worker === name && lane.role === role), 0),
    destination: (name) => network + 1 + Math.max(destinations.indexOf(name), 0),
    own: network + 1 + destinations.length,
    cited: new Set([...trial.findings, ...openQuestions(trial)].flatMap(({ requests }) => requests ?? [])),
  };
  const lanes = [
    ...senders.map(({ worker, role }) => (role ? el("span.role", el("small", `${worker}'s`), " ", role) : el("span", el("small", worker === "payer" ? "the harness as" : "worker"), " ", worker))),
    el("span.network", "network"),
    ...destinations.map((name) => el("span", el("small", isModel(name) ? "scripted" : "destination"), " ", name)),
    ...(hasOwn ? [el("span", el("small", "the target's"), h.statements.length ? " database" : " own effects")] : []),
  ];
  const node = el("div.diagram", { role: "group", "aria-label": "Sequence diagram" }, el("div.lanes", lanes), drawEvents(layout, events));
  node.style.setProperty("--lanes", lanes.length);
  return node;
}

const distinct = (names) => [...new Set(names.filter(Boolean))].sort();

/** Gives each worker a lane for what it is given and says, and then one for each of its roles that sent something. */
function senderLanes(h) {
  const rows = [...h.deliveries, ...h.requests, ...h.claims, ...h.webhooks, ...h.statements, ...h.marks];
  const rolesOf = (worker) => distinct(rows.filter((row) => row.worker === worker).map((row) => row.role));
  const lanes = distinct(rows.map((row) => row.worker)).flatMap((worker) => [{ worker }, ...rolesOf(worker).map((role) => ({ worker, role }))]);
  return lanes.length ? lanes : [{ worker: "" }];
}

/** Names the sender of a request or a statement. */
const senderOf = ({ worker, role }) => (worker === "payer" ? "the payer" : role ? `worker ${worker} (${role})` : `worker ${worker}`);

function drawEvents(layout, events) {
  return batches(events, 150, (event) => {
    const { shape, detail } = drawers[event.type](layout, event);
    const line = [el("time", duration(event.at.ms)), el("span.track", shape)];
    return detail ? lazy(`details.event.${event.type}`, line, detail) : el(`div.event.${event.type}`, el("div", line));
  });
}

function place(node, from, to) {
  node.style.setProperty("--from", from);
  node.style.setProperty("--to", to);
  return node;
}

/** Draws an arrow between the middles of two lanes. A cut one ends in a cross. */
function arrow(from, to, classes, label, span = to) {
  const between = (a, b) => [2 * Math.min(a, b) + 2, 2 * Math.max(a, b) + 2];
  return [
    place(el(`span.label.${from < to ? "right" : "left"}${classes}`, label), ...between(from, span)),
    place(el(`span.arrow.${from < to ? "right" : "left"}${classes}`), ...between(from, to)),
  ];
}

/** Draws a note on a lane. It may spread over the lanes beside it. */
function note(layout, lane, classes, ...content) {
  const side = lane > layout.network ? "east" : lane < layout.network ? "west" : "middle";
  const [from, to] = { west: [2 * lane + 1, -1], east: [1, 2 * lane + 3], middle: [2 * lane - 1, 2 * lane + 5] }[side];
  return place(el(`span.spot.${side}`, el(`span.note${classes}`, content)), from, to);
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

const markTitles = { killed: "✕ killed", terminated: "✕ terminated", paused: "‖ paused", resumed: "▸ resumed", blocked: "⊘ blocked" };

// The marks that a reader must not miss.
const warningKinds = ["doubt", "error", "missed", "cut-short", "unreachable"];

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
      shape: note(layout, layout.worker(delivery.worker), ".given", speaker(`worker ${delivery.worker}`), `↓ Delivery ${delivery.n}${what} `, changed),
      detail: op && (() => el("div.detail", parameters(op, delivery.changed ? op.changed : op.params))),
    };
  },

  request(layout, event) {
    const { request, attempt } = event;
    const [from, to] = [layout.worker(request.worker, request.role), layout.destination(request.destination)];
    const dropped = request.outcome === "dropped";
    const label = [
      speaker(`${senderOf(request)} to ${request.destination}`),
      el("b", attempt ? `Attempt ${attempt}` : request.turn ? `Turn ${request.turn.n}` : (requestTitles[request.class] ?? "Call")),
      attempt && layout.h.operations.length > 1 && event.operation && ` for operation ${event.operation}`,
      " ",
      el("code", request.route || `${request.method} ${request.url}`),
      " ",
      keyLabel(event),
      event.changes.some((change) => !change.key) && [" ", el("mark", "parameters changed")],
      dropped && [" ", el("b.loss", "request lost", request.fault ? ` (${request.fault})` : " (dropped)")],
    ];
    const classes = (dropped ? ".cut" : "") + (layout.cited.has(request.n) ? ".cited" : "");
    return { shape: arrow(from, dropped ? layout.network : to, classes, label, to), detail: () => exchange(event) };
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
    return { shape: arrow(from, request.lost ? layout.network : to, request.lost ? ".back.cut" : ".back", label, to), detail: () => exchange(event) };
  },

  commit(layout, { effects, wrong }) {
    const [first] = effects;
    const lane = first.operation ? layout.own : layout.destination(layout.h.requests[first.request - 1]?.destination);
    const title = el("b", wrong ? `▲ ${wrong}` : first.operation ? "● read" : "● commit");
    const kind = first.kind + (first.update ? " update" : "");
    if (effects.length === 1) return { shape: note(layout, lane, wrong ? ".extra" : ".effect", title, ` ${kind} `, el("code", first.id)) };
    return {
      shape: note(layout, lane, ".effect", title, ` ${number(effects.length)} × ${kind}`),
      detail: () => el("div.detail", block(effects.map((effect) => effect.id).join("\n"))),
    };
  },

  statement: (layout, event) => drawStatement(layout, event),
  result: (layout, event) => drawResult(layout, event),
  statements: (layout, event) => drawStatements(layout, event),

  gone: (layout, { effect }) => ({ shape: note(layout, layout.own, ".given", el("b", "○ gone"), ` ${effect.kind} `, el("code", effect.id)) }),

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
    if (mark.kind === "cut" || mark.kind === "store-fault") return { shape: note(layout, layout.network, ".fault", el("b", "✕ "), subject && `${subject} `, mark.text) };
    if (mark.kind === "held" || mark.kind === "released") return { shape: note(layout, layout.network, ".gate", subject && `${subject} `, mark.text || mark.kind) };
    const whose = mark.worker && `worker ${mark.worker}: `;
    if (mark.kind === "waited") return { shape: band(".wait", whose, markText(mark)) };
    if (warningKinds.includes(mark.kind)) return { shape: band(".warn", whose, markText(mark)) };
    if (!mark.worker) return { shape: band("", markText(mark)) };
    const title = markTitles[mark.kind];
    const text = title ? [el("b", title, " "), mark.text] : markText(mark);
    return { shape: note(layout, layout.worker(mark.worker), title ? ".fault" : ".given", speaker(`worker ${mark.worker}`), text) };
  },

  gap(layout, { folded }) {
    return { shape: band(".again", `⋯ ${counted(folded.length, "more event")}`), detail: () => el("div", drawEvents(layout, folded)) };
  },

  loop(layout, { folded, rounds }) {
    const extra = folded.filter((event) => event.wrong).length;
    const span = duration(folded.at(-1).at.ms - folded[0].at.ms);
    return {
      shape: band(".again", `↻ the same ${counted(rounds, "more time")} in ${span}`, extra && [", with ", el("b.loss", counted(extra, "extra effect"))]),
      detail: () => el("div", drawEvents(layout, folded)),
    };
  },
};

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
    shape: note(layout, layout.worker(claim.worker), ".said", speaker(`worker ${claim.worker}`), `${title}${which}: `, stated(claim, "from"), again),
    detail: () => el("div.detail", claimView(claim)),
  };
}

/** Keeps both ends of a long identifier, since either may be what differs. */
function short(text) {
  const letters = [...text];
  return letters.length > 20 ? `${letters.slice(0, 9).join("")}…${letters.slice(-6).join("")}` : text;
}
