function trialView(row, trial) {
  const explained = trial.findings.some((finding) => finding.observed === trial.reason) || (!trial.waived && trial.questions[0]?.text === trial.reason);
  return el(
    "div.body",
    trial.story && el("p.story", trial.story),
    trial.reason && !explained && el(`div.reason.${trial.verdict}`, el("b", `${{ fail: "Failed", skipped: "Skipped" }[trial.verdict] ?? "Inconclusive"}: `), trial.reason),
    trial.waived && el("div.reason", el("b", "Waived: "), trial.waived),
    trial.notes.map((note) => el("div.reason.remark", el("b", "Note: "), note)),
    batches(trial.findings.toSorted((a, b) => counts(b) - counts(a)), 10, findingView),
    batches(openQuestions(trial), 10, questionView),
    batches(trial.operations, 10, (op) => outcome(trial, op)),
    trial.trimmed && el("p.quiet", "This trial passed in a long run, so its history was not kept. Rerun it to see the sequence."),
    trial.history && diagram(trial, story(trial)),
    trial.plan && lazy("details.extra", "Plan", () => block(planLines(trial.plan.steps, "").join("\n") || "No steps before settling.")),
    trial.logs.map((log) => lazy("details.extra", `Log of worker ${log.worker}`, () => block(log.text.replace(/\x1b\[[\d;]*m/g, "")))),
    el("div.actions", trial.rerun && rerun(trial.rerun), el("span.quiet", `took ${duration(trial.ms)}`), trialLink(row, "Link to this trial")),
  );
}

const counts = (finding) => !finding.waived && !finding.known && (index.strict || finding.severity === "violation");

function findingView(finding) {
  const part = (name, title) => finding[name] && el(`div.${name}`, el("dt", title), el("dd", finding[name]));
  const title = [
    el("h3.sign", finding.message),
    el("span", el("code.tag", finding.rule), " ", el("span.tag", finding.severity), ["known", "waived"].map((tag) => finding[tag] && [" ", el("span.tag", tag)])),
  ];
  const telling = () => el("dl.finding", part("observed", "Observed"), part("inferred", "Likely cause"), part("mend", "Fix"), part("not_waived", "Not waived"));
  if (counts(finding)) return el("div.found.fail", el("div.title", title), telling());
  if (finding.waived) return el("div.found.skipped", el("div.title", title), el("div.reason", el("b", "Waived: "), finding.waived), telling());
  if (finding.known) return el("div.found.skipped", el("div.title", title), telling());
  return lazy("details.found.warning", el("span.title", title), telling);
}

const openQuestions = (trial) => (trial.verdict === "inconclusive" && !trial.waived ? trial.questions : []);

function questionView(question) {
  const answer = (reading) => {
    const code = el("code", reading.lines);
    return el("div.mend", el("dt", reading.if), el("dd.config", code, copyButton(code)));
  };
  return el(
    "div.found.inconclusive",
    el("div.title", el("h3.sign", question.text)),
    question.observed && el("dl.finding", el("div.observed", el("dt", "Observed"), el("dd", question.observed))),
    el("dl.finding.answers", answer(question.harmless), answer(question.harmful)),
  );
}

/** Sets the truth at the destination beside what the target stored and what it told the user. */
function outcome(trial, op) {
  const column = (title, ...content) => el("div", el("h4", title), content);
  const name = trial.operations.length > 1 ? `Operation ${op.n} ` : "Operation ";
  const missing = (why) => el("p.quiet", trial.trimmed ? "Not kept in a long run." : why);
  return el(
    "div.outcome",
    el(
      "p",
      name,
      el("code", op.id),
      " of tenant ",
      el("code", op.tenant),
      op.unknown && [" ", el("mark", "left unknown")],
      op.unfinished && [" ", el("mark", "left unfinished")],
      op.reconcile_ms && `, reconciled in ${duration(op.reconcile_ms)}`,
    ),
    column(trial.history?.setting.own ? "Effects" : "Effects at the destination", effectList(trial, op)),
    column("State left in the system", op.stored ? claimView(op.stored, true) : missing("Not observed: no status was read.")),
    column("What the user saw", op.saw ? claimView(op.saw, true) : missing("No reply.")),
  );
}

function effectList(trial, op) {
  const numbers = [...new Set([...op.effects, ...op.extra])];
  const effects = numbers.map((n) => trial.history?.effects[n - 1]).filter(Boolean);
  effects.sort((a, b) => a.at.seq - b.at.seq);
  const kinds = new Set(effects.map((effect) => effect.kind));
  const item = (effect) => {
    const wrong = excess(trial, effect);
    const name = [kinds.size > 1 && `${effect.kind} `, el("code", effect.id)];
    const parent = effect.parent && effect.parent !== effect.id && [" on ", el("code", effect.parent)];
    return wrong ? el("p.item.harm", "▲ ", name, parent, el("b", ` ${wrong}`)) : el("p.item", "● ", name, parent);
  };
  return [el(op.extra.length ? "p.state.harm" : "p.state", counted(numbers.length, kinds.size === 1 ? [...kinds][0] : "effect")), batches(effects, 6, item)];
}

/** Says what a claim stated, and how that is known if the target did not put it in words. */
function stated(claim, from) {
  if (claim.failed) return [el("b", "not readable"), el("small", ` (${claim.how})`)];
  return [el("b", claim.state), claim.inferred && el("small", ` ${from} ${claim.how}`)];
}

function claimView(claim, brief) {
  const rest = () => el("div", fields([["Ended with", claim.how]]), claim.text && block(indented(claim.text)));
  return [
    el("p.state", stated(claim, "inferred from")),
    claim.receipt && el("p.item", "receipt ", el("code", claim.receipt)),
    brief ? lazy("details.said", "Its own words", rest) : rest(),
  ];
}

function parameters(op, params = op.params) {
  return fields([["id", op.id], ["tenant", op.tenant], ...Object.entries(params)]);
}

function planLines(steps, indent) {
  return (steps ?? []).flatMap(({ then, ...step }) => [
    `${indent}- ${Object.entries(step).map(([name, value]) => `${name}: ${value}`).join(", ")}`,
    ...(then ? [`${indent}  then:`, ...planLines(then, `${indent}    `)] : []),
  ]);
}

function rerun(command) {
  const code = el("code", command);
  return el("p.rerun", code, copyButton(code));
}

const trialLink = (row, text = row.label) => el("a", { href: address({ trial: row.label }) }, text);
