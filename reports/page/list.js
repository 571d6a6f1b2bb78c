// The list of trials. Its filters and the open trial live in the address, so that any view can be linked to.

const pageSize = 100;
const worstFirst = ["fail", "inconclusive", "pass", "skipped"];
let view = {};

function address(state) {
  const set = Object.entries(state).filter(([, value]) => value);
  return `#${String(new URLSearchParams(set)).replaceAll("%2F", "/") || "verdict="}`;
}

function matching() {
  const words = (view.q ?? "").toLowerCase().split(/\s+/);
  const selection = index.selections?.[view.only - 1];
  const rows = selection ? selection.trials.map((n) => index.rows[n]) : index.rows;
  const text = (row) => (row.text ??= [row.label, row.write, ...tags(row), ...(row.remarks ?? [])].filter(Boolean).join("\n").toLowerCase());
  return rows
    .filter((row) => (!view.verdict || row.verdict === view.verdict) && words.every((word) => text(row).includes(word)))
    .sort((a, b) => worstFirst.indexOf(a.verdict) - worstFirst.indexOf(b.verdict));
}

/** Draws the page of the list that the view asks for, and returns the element of its trial, if it has one. */
function drawList() {
  const rows = matching();
  const wanted = rows.findIndex((row) => row.label === view.trial);
  const pages = Math.max(Math.ceil(rows.length / pageSize), 1);
  const page = wanted >= 0 ? Math.floor(wanted / pageSize) + 1 : Math.min(Math.max(parseInt(view.page) || 1, 1), pages);
  const first = (page - 1) * pageSize;
  const nodes = rows.slice(first, first + pageSize).map(listed);
  const turn = (to, text) => to >= 1 && to <= pages && el("a", { href: address({ ...view, trial: "", page: to }) }, text);
  const selection = index.selections?.[view.only - 1];

  byID("list").replaceChildren(
    el(
      "div",
      nodes.length ? el("div.card", nodes) : el("p.card.empty", "No trial matches."),
      pages > 1 && el("p.pages", turn(page - 1, "← Previous"), el("span", `Page ${page} of ${pages}`), turn(page + 1, "Next →")),
    ),
  );
  byID("shown").replaceChildren(
    el(
      "span",
      view.trial && wanted < 0 && el("b", `No trial here is named ${view.trial}. `),
      `${number(rows.length)} of ${counted(index.rows.length, "trial")}`,
      selection && [" · ", el("b", selection.title)],
      rows.length < index.rows.length && [" · ", el("a", { href: address({}) }, "Show all")],
    ),
  );
  for (const choice of document.querySelectorAll("[data-verdict]")) choice.ariaPressed = choice.dataset.verdict === (view.verdict ?? "");
  return wanted >= 0 ? nodes[wanted - first] : null;
}

const tags = (row) => ["known", "waived", "unfinished"].filter((tag) => row[tag]);

function listed(row) {
  const summary = [
    el(`span.verdict.sign.${row.verdict}`, row.verdict),
    el("span", el("b.name", row.label), row.write && el("small.write", row.write)),
    el("span.gist", tags(row).map((tag) => [el("span.tag", tag), " "]), row.remarks?.[0], row.remarks?.length > 1 && el("small", ` +${row.remarks.length - 1} more`)),
    el("span.count", row.verdict !== "skipped" && counted(row.effects, "effect")),
  ];
  const node = lazy("details.trial", summary, async () => trialView(row, await readTrial(row)));
  node.addEventListener("toggle", () => {
    if (node.open || view.trial === row.label) remember({ trial: node.open ? row.label : "" });
  });
  return node;
}

function remember(change) {
  view = { ...view, ...change };
  history.replaceState(null, "", address(view));
}

function filter(change) {
  remember({ ...change, trial: "", page: "" });
  drawList();
}

/** Shows what the address asks for. One without "=" is a section's, and leaves the list alone. */
async function follow() {
  if (!location.hash.includes("=")) return;
  view = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  byID("search").value = view.q ?? "";
  const node = drawList();
  if (node) {
    node.open = true;
    await node.drawn();
  }
  (node ?? byID("trials")).scrollIntoView();
  (node ?? byID("list")).querySelector("summary")?.focus({ preventScroll: true });
}
