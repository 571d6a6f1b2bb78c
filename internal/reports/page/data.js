// The index lists every trial; a trial itself is unpacked with its block when it is needed.

let index;
const blocks = new Map();
const keptBlocks = 8;

async function readLines(id) {
  const source = byID(id);
  if (source.type !== "application/gzip") return source.textContent.split("\n");
  const letters = atob(source.textContent);
  const bytes = new Uint8Array(letters.length).map((_, i) => letters.charCodeAt(i));
  const text = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  return text.split("\n");
}

async function readIndex() {
  index = JSON.parse((await readLines("index"))[0]);
  index.blocks.forEach((members, block) => members.forEach((n, line) => Object.assign(index.rows[n], { n, block, line })));
}

/** Returns a row's trial, as it is in report.json but with every list present. */
async function readTrial(row) {
  if (!blocks.has(row.block)) {
    if (blocks.size >= keptBlocks) blocks.delete(blocks.keys().next().value);
    blocks.set(row.block, readLines(`block-${row.block}`));
  }
  const trial = JSON.parse((await blocks.get(row.block))[row.line]);
  for (const list of ["findings", "operations", "logs"]) trial[list] ??= [];
  for (const op of trial.operations) for (const list of ["effects", "extra"]) op[list] ??= [];
  if (trial.history) {
    for (const list of ["operations", "deliveries", "requests", "effects", "claims", "webhooks", "marks"]) trial.history[list] ??= [];
  }
  return trial;
}

/** Returns the number of the operation that a request was sent for, or 0 if the history does not tell. */
function operationOf(history, request) {
  return history.deliveries[request.delivery - 1]?.operation ?? (history.operations.length === 1 ? 1 : 0);
}

/** Names what is wrong with an effect that its operation did not call for; otherwise returns "". */
function excess(trial, effect) {
  const op = trial.operations.find((op) => op.extra.includes(effect.n));
  if (!op) return "";
  const twin = op.effects.some((n) => n !== effect.n && trial.history.effects[n - 1]?.kind === effect.kind);
  const wrong = trial.findings.some((f) => f.rule === "wrong-effect" && f.requests?.includes(effect.request));
  return twin && !wrong ? "duplicate" : "not called for";
}
