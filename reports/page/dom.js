// The scripts of this folder are joined into one module. Text reaches the page only through el, as text nodes.

/** Makes an element from "tag.class.class". A plain object sets attributes; empty children are left out. */
function el(name, ...parts) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  node.className = classes.join(" ");
  for (const part of parts.flat(Infinity)) {
    if (!part) continue;
    if (part instanceof Node) node.append(part);
    else if (typeof part !== "object") node.append(visible(String(part)));
    else for (const [attribute, value] of Object.entries(part)) node.setAttribute(attribute, value);
  }
  return node;
}

const byID = (id) => document.getElementById(id);

/** Replaces what a reader could not see, or what would reorder the text around it. */
function visible(text) {
  return text
    .replaceAll("\r\n", "\n")
    .replace(/[\0-\x08\x0b-\x1f]/g, (c) => String.fromCharCode(0x2400 + c.charCodeAt(0)))
    .replace(/[\x7f-\x9f\p{Bidi_Control}]/gu, "\ufffd");
}

function button(text, act) {
  const node = el("button", { type: "button" }, text);
  node.addEventListener("click", act);
  return node;
}

/** Makes a details element whose body is drawn when it is first opened. */
function lazy(name, summary, draw) {
  const node = el(name, el("summary", summary));
  let drawn;
  node.drawn = () => (drawn ??= Promise.resolve().then(draw).catch(problem).then((body) => node.append(body)));
  node.addEventListener("toggle", () => node.open && node.drawn());
  return node;
}

function problem(error) {
  console.error(error);
  return el("p.fail.sign", `This part could not be shown (${error.message}). It is in report.json.`);
}

/** Draws the first items of a long list, with a button for the next ones. */
function batches(items, size, draw) {
  const nodes = items.slice(0, size).map(draw);
  if (items.length <= size) return nodes;
  const more = button(`Show more (${number(items.length - size)} left)`, () => {
    const next = batches(items.slice(size), size, draw);
    more.replaceWith(...next);
    next[0].querySelector("summary, a")?.focus();
  });
  more.className = "more";
  return [...nodes, more];
}

/** Lists the pairs of name and value whose value is set. */
function fields(pairs) {
  return el("dl.fields", pairs.map(([name, value]) => value && [el("dt", name), el("dd", value)]));
}

function copyButton(source) {
  const node = button("Copy", async () => {
    getSelection().selectAllChildren(source);
    try {
      await navigator.clipboard.writeText(source.textContent);
      node.textContent = "Copied";
    } catch {
      node.textContent = "Selected"; // a page that is not served securely has no clipboard
    }
  });
  return node;
}

const number = (n) => n.toLocaleString("en-US");
const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

function duration(ms) {
  const units = [[2592e5, 864e5, "days"], [36e5, 36e5, "h"], [12e4, 6e4, "min"], [1e3, 1e3, "s"]];
  const unit = units.find(([from]) => ms >= from);
  return unit ? `${Number((ms / unit[1]).toPrecision(3))} ${unit[2]}` : `${Math.round(ms)} ms`;
}
