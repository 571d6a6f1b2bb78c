// Folding puts several events behind one that opens. No fold takes a key event.

/** Folds ever heavier events until a story fits into some rows. Context and key events stay, even if it does not fit. */
function foldToFit(events, { rows, from }) {
  const height = (told) => told.reduce((sum, event) => sum + (event.type === "gap" ? 0.5 : 1), 0);
  for (let weight = from; ; weight++) {
    const told = foldBelow(events, weight);
    if (height(told) <= rows || weight >= weights.context) return told;
  }
}

/** Folds each run of events that are lighter than a weight. A short run stays, unless it has a statement that is beside the point. */
function foldBelow(events, weight) {
  const isLight = (event) => event.weight < weight;
  const distracts = (event) => event.weight === weights.aside && (event.statement || event.type === "statements");
  return runsOf(events, isLight).flatMap((run) => {
    if (!isLight(run[0]) || (run.length < 3 && !run.some(distracts))) return run;
    return { type: "gap", at: run[0].at, folded: run.flatMap((event) => (event.type === "statements" ? event.folded : event)) };
  });
}

/** Splits events into the runs of those that pass a test. Any other event is a run by itself. */
function runsOf(events, test) {
  const runs = [];
  for (const event of events) {
    if (runs.length && test(event) && test(runs.at(-1)[0])) runs.at(-1).push(event);
    else runs.push([event]);
  }
  return runs;
}

const unfolded = (events) => events.flatMap((event) => (event.folded ? unfolded(event.folded) : event));

/** Folds each run of statements that are beside the point. In a trial about the database, only housekeeping is. */
function foldStatements(h, events) {
  const aboutDatabase = h.statements.some((statement) => statement.hold || statement.fault || statement.result?.code);
  const folds = (event) => event.whole && event.weight === weights.aside && (event.housekeeping || !aboutDatabase);
  return runsOf(events, folds).flatMap((run) => {
    if (!folds(run[0]) || (run.length < 3 && !run.some((event) => event.housekeeping))) return run;
    return { type: "statements", at: run[0].at, folded: run, weight: weights.aside, signature: run.map((event) => event.signature).join() };
  });
}

/** Keeps the first and last round of a loop, and folds those between into one event. */
function foldLoops(events) {
  const told = [];
  for (let i = 0; i < events.length; ) {
    const loop = loopAt(events, i);
    if (!loop) {
      told.push(events[i++]);
      continue;
    }
    const last = i + (loop.rounds - 1) * loop.size;
    const [first, folded] = [events.slice(i, i + loop.size), events.slice(i + loop.size, last)];
    // "The same again" means nothing once the first round is folded away.
    const weight = Math.min(weights.plain, Math.max(...first.map((event) => event.weight)));
    told.push(...first, { type: "loop", at: folded[0].at, folded, rounds: loop.rounds - 2, weight });
    i = last;
  }
  return told;
}

/** Returns the size and the rounds of the loop that starts at an event, if one does. A later round with a key event is its last. */
function loopAt(events, start) {
  const [longestRound, fewestRounds] = [12, 4];
  for (let size = 1; size <= longestRound; size++) {
    let [end, limit] = [start + size, events.length];
    for (; end < limit && events[end].signature === events[end - size].signature; end++) {
      if (events[end].weight >= weights.context) limit = Math.min(limit, end + size - ((end - start) % size));
    }
    const rounds = Math.floor((end - start) / size);
    if (rounds >= fewestRounds) return { size, rounds };
  }
}
