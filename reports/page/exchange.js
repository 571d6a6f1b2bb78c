/** Shows a request beside its response, under what changed since the last attempt. */
function exchange({ request, last, attempt, changes }) {
  if (request.pays_for) {
    const paid = el("p", "The harness paid ", el("code", request.url), ` for operation ${request.pays_for}, as the customer would.`);
    return el("div.detail", paid, fields(Object.entries(request.params ?? {})));
  }
  const response = request.response;
  return el(
    "div.detail",
    last && (changes.length ? changeTable(last.attempt, attempt, changes) : el("p.quiet", `The ${request.key ? "key and the " : ""}parameters are those of attempt ${last.attempt}.`)),
    request.source && el("p.origin", "Sent from ", el("code", sourceLine(request.source)), request.source.function && [" in ", el("code", request.source.function)]),
    el(
      "div.pair",
      el("div", el("h4", "Request", request.reused && el("small", " on a reused connection")), message(`${request.method} ${request.url}`, request)),
      el(
        "div",
        el("h4", "Response", request.lost && el("small.loss", " which did not get through whole")),
        response ? message(String(response.status), response) : el("p.quiet", "The destination gave none."),
        fields([["Outcome", request.outcome], ["Fault", request.fault]]),
      ),
    ),
  );
}

const sourceLine = ({ file, line }) => `${file}:${line}`;

/** Names the line that sent a request without its folder. The tooltip has the rest. */
function sourceLabel(source) {
  const title = visible(`Sent from ${sourceLine(source)}${source.function ? ` in ${source.function}` : ""}`);
  return el("code.source", { title }, sourceLine(source).split("/").at(-1));
}

function changeTable(before, after, changes) {
  const value = (tag, text) => el("td", text === undefined ? el("span.quiet", "not sent") : el(tag, text || "(empty)"));
  return el(
    "table.changes",
    el("tr", ["Changed", `Attempt ${before}`, `Attempt ${after}`].map((title) => el("th", title))),
    changes.map((change) => el("tr", el("td", change.name), value("del", change.before), value("ins", change.after))),
  );
}

function message(firstLine, { header, body }) {
  const headers = Object.entries(header ?? {}).map(([name, value]) => ["\n", el("span.quiet", `${name}: `), value]);
  return block(el("b", firstLine), headers, body && `\n\n${indented(body)}`);
}

/** Indents JSON, unless reading it would change it, as it would a 64-bit id. */
function indented(text) {
  try {
    const value = JSON.parse(text);
    return JSON.stringify(value) === text ? JSON.stringify(value, null, 2) : text;
  } catch {
    return text;
  }
}

/** A block can scroll, so the keyboard must be able to reach it. */
const block = (...content) => el("pre", { tabindex: 0 }, content);
