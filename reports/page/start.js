async function start() {
  byID("theme").addEventListener("click", switchTheme);
  for (const code of document.querySelectorAll(".rerun code, .config code")) code.after(copyButton(code));
  if (!byID("list")) return;
  try {
    await readIndex();
  } catch (error) {
    return byID("list").append(problem(error));
  }
  drawList();
  drawQueue();
  listen();
  const worst = byID("worst");
  worst?.append(await readTrial(index.rows[worst.dataset.row]).then((trial) => diagram(trial, shortStory(trial))).catch(problem));
  await follow();
}

function listen() {
  addEventListener("hashchange", follow);
  addEventListener("keydown", press);
  // A link to the present address changes nothing, and must still lead there.
  addEventListener("click", (event) => event.target.closest("a")?.hash === location.hash && follow());
  byID("search").addEventListener("input", (event) => filter({ q: event.target.value }));
  for (const choice of document.querySelectorAll("[data-verdict]")) choice.addEventListener("click", () => filter({ verdict: choice.dataset.verdict }));
}

function press(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const trials = [...document.querySelectorAll(".trial")];
  const current = event.target.closest(".trial");
  const go = (trial) => trial?.querySelector("summary").focus();
  if (event.target === byID("search")) {
    if (event.key !== "Enter") return;
    go(trials[0]);
  } else if (event.key === "/") {
    byID("search").select();
    byID("search").focus();
  } else if (event.key === "j" || event.key === "k") {
    go(current ? trials[trials.indexOf(current) + (event.key === "j" ? 1 : -1)] : trials[0]);
  } else if (event.key === "Escape" && current) {
    current.open = false;
    go(current);
  } else {
    return;
  }
  event.preventDefault();
}

function switchTheme() {
  const root = document.documentElement;
  const dark = root.style.colorScheme ? root.style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.style.colorScheme = dark ? "light" : "dark";
}
