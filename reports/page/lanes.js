// The lanes of a diagram, from left to right: the senders, the network, the destinations, and the target's own store.

/** Returns every lane that a history could need. Without roles, all that a worker sends is on one lane. */
function allLanes(h, withRoles) {
  const asksModel = h.requests.some((request) => request.class === "turn");
  const destinations = distinct(h.requests.map((request) => request.destination)).filter((name) => !(asksModel && name === "model"));
  const hasOwn = h.setting.own?.length > 0 || h.statements.length > 0;
  if (!destinations.length && (h.setting.contracts?.length || !hasOwn)) destinations.push(h.setting.contracts?.[0]?.name ?? "");
  return [
    ...senderLanes(h, withRoles),
    { network: true, over: "", name: "network" },
    ...(asksModel ? [{ destination: "model", over: "scripted", name: "model" }] : []),
    ...destinations.map((name) => ({ destination: name, over: "destination", name })),
    ...(hasOwn ? [{ own: true, over: "the target's", name: h.statements.length ? "database" : "own effects" }] : []),
  ];
}

const distinct = (names) => [...new Set(names.filter(Boolean))].sort();

/** Gives each worker a lane for what it is given and says, and then one for each of its roles that sent something. */
function senderLanes(h, withRoles) {
  const rows = [...h.deliveries, ...h.requests, ...h.claims, ...h.webhooks, ...h.statements, ...h.marks];
  const rolesOf = (worker) => (withRoles ? distinct(rows.filter((row) => row.worker === worker).map((row) => row.role)) : []);
  const workers = distinct(rows.map((row) => row.worker));
  return (workers.length ? workers : [""]).flatMap((worker) => [
    { worker, over: worker === "payer" ? "harness as" : "worker", name: worker },
    ...rolesOf(worker).map((role) => ({ worker, role, over: `${worker}'s`, name: role })),
  ]);
}

/** Says where each lane is, for the functions that draw events. Each lane that they ask for is passed to use(). */
function layOut(trial, lanes, all, use = () => {}) {
  const network = lanes.findIndex((lane) => lane.network);
  const find = (...tests) => {
    const at = tests.map((test) => lanes.findIndex(test)).find((i) => i >= 0);
    use(lanes[at]);
    return at;
  };
  return {
    trial,
    h: trial.history,
    lanes,
    all,
    network,
    worker: (name, role) => find((lane) => lane.worker === name && lane.role === role, (lane) => lane.worker === name, () => true),
    destination: (name) => find((lane) => name && lane.destination === name, (_, i) => i > network),
    own: () => find((lane) => lane.own, (_, i) => i > network),
    cited: new Set([...trial.findings, ...openQuestions(trial)].flatMap(({ requests }) => requests ?? [])),
  };
}

/** Returns the lanes that some events are drawn on, with at least one on each side of the network. */
function usedLanes(trial, all, events) {
  const used = new Set();
  const layout = layOut(trial, all, all, (lane) => used.add(lane));
  for (const event of events) drawers[event.type](layout, event);
  const orFirst = (side) => (side.some((lane) => used.has(lane)) ? side.filter((lane) => used.has(lane)) : side.slice(0, 1));
  return [...orFirst(all.slice(0, layout.network)), all[layout.network], ...orFirst(all.slice(layout.network + 1))];
}

function laneTitles(lanes) {
  const title = ({ over, name, role, network }) => el(role ? "span.role" : network ? "span.network" : "span", { title: visible(`${over} ${name}`.trim()) }, el("small", over), " ", name);
  const node = el("div.lanes", lanes.map(title));
  // The upper line of a title is in a smaller, lighter type.
  node.style.setProperty("--letters", Math.max(...lanes.flatMap(({ over, name }) => [over.length * 0.7, name.length])));
  return node;
}
