// The index lists every trial; a trial itself is unpacked with its block when it is needed.

let index;
const blocks = new Map();
const keptBlocks = 8;

/** Returns the lines of a block. pack.go has the layout of a packed one. */
async function readLines(id) {
  const source = byID(id);
  if (source.type !== "application/gzip") return source.textContent.split("\n");
  const letters = atob(source.textContent);
  const bytes = new Uint8Array(letters.length).map((_, i) => letters.charCodeAt(i));
  const forms = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  const lines = [];
  for (const form of forms) {
    const columns = form.columns.map((column) => column.split(" "));
    form.lines.forEach((line, n) => {
      lines[line] = form.text.map((text, i) => text + (columns[form.gaps[i]]?.[n] ?? "")).join("");
    });
  }
  return lines;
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
  for (const list of ["findings", "questions", "operations", "notes", "logs"]) trial[list] ??= [];
  for (const op of trial.operations) for (const list of ["effects", "extra"]) op[list] ??= [];
  if (trial.history) {
    for (const list of ["operations", "deliveries", "requests", "effects", "claims", "webhooks", "statements", "marks"]) trial.history[list] ??= [];
  }
  return trial;
}

/** Returns the number of the operation that a request was sent for, or 0 if the history does not tell. */
function operationOf(history, request) {
  if (history.operations.length === 1) return 1;
  const values = Object.values(request.params ?? {});
  const carried = history.operations.filter(({ params }) => values.some((value) => value === String(params.amount) || value.includes(params.text)));
  return carried.length === 1 ? carried[0].n : (history.deliveries[request.delivery - 1]?.operation ?? 0);
}

/** Names what is wrong with an effect that its operation did not call for; otherwise returns "". */
function excess(trial, effect) {
  const op = trial.operations.find((op) => op.extra.includes(effect.n));
  if (!op) return "";
  const twin = op.effects.some((n) => n !== effect.n && trial.history.effects[n - 1]?.kind === effect.kind);
  const wrong = trial.findings.some((f) => f.rule === "wrong-effect" && f.requests?.includes(effect.request));
  return twin && !wrong ? "duplicate" : "not called for";
}
