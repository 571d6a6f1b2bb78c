"""Posts one note for an operation to slack, twilio, resend or github. It resends only what is known not to exist, or has a live key."""

import fcntl
import http.client
import json
import os
import re
import sys
import time
from urllib.parse import urlencode, urlsplit

env = os.environ
defect, marker = env.get("DEFECT"), f"[{env['DRILL_TENANT']}/{env['DRILL_OP']}]"
text = f"{env['DRILL_TEXT']} {marker}"


class Unknown(Exception):
    """The request may have been carried out."""


class Unreachable(Unknown):
    """No connection was made, so this request did nothing."""


def call(method, path, body=None, headers=()):
    """Returns the last response and its JSON. It waits out throttles and outages, which say that nothing was done."""
    for attempt in range(3):
        connection = http.client.HTTPConnection(urlsplit(env["DRILL_URL"]).netloc, timeout=5)
        try:
            connection.connect()
        except OSError as error:
            raise Unreachable from error
        try:
            connection.request(method, path, body, {"Authorization": "Bearer " + env["DRILL_API_KEY"], **dict(headers)})
            response = connection.getresponse()
            answer = json.loads(response.read())
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise Unknown from error
        response.passing = response.status in (429, 503) or "Retry-After" in response.headers
        if not response.passing or attempt == 2:
            return response, answer
        time.sleep(float(response.headers.get("Retry-After", 0.1 * 2**attempt)))


def pages(path, read):
    """Yields the items of every page. Read gives a page's items, and the path of the next."""
    while path:
        response, answer = call("GET", path)
        if response.status != 200:
            raise Unknown
        items, path = read(response, answer)
        yield from items
        if defect == "first-page-only":
            return


class Slack:
    def send(self):
        metadata = {"event_type": "note", "event_payload": {"marker": marker}}
        response, answer = call("POST", "/api/chat.postMessage", json.dumps({"channel": "C1", "text": text, "metadata": metadata}))
        if answer.get("error") in ("internal_error", "fatal_error"):
            raise Unknown
        return response, answer.get("ts", "sent" if defect == "ok-unread" and response.status == 200 else None)

    def find(self):
        path = "/api/conversations.history?channel=C1&include_all_metadata=true&limit=200"
        read = lambda _, page: (page["messages"], page["has_more"] and f"{path}&cursor={page['response_metadata']['next_cursor']}")
        return next((m["ts"] for m in pages(path, read) if m["metadata"]["event_payload"]["marker"] == marker), None)


class Twilio:
    path = "/2010-04-01/Accounts/AC1/Messages.json"

    def send(self):
        response, answer = call("POST", self.path, urlencode({"To": env["DRILL_PHONE"], "From": "+15550100", "Body": text}))
        return response, answer.get("sid")

    def find(self):
        listed = pages(self.path + "?" + urlencode({"To": env["DRILL_PHONE"]}), lambda _, page: (page["messages"], page["next_page_uri"]))
        return next((m["sid"] for m in listed if marker in m["body"]), None)


class Resend:
    def send(self):
        mail = {"from": "shop@example.com", "to": env["DRILL_EMAIL"], "subject": text, "text": text}
        response, answer = call("POST", "/emails", json.dumps(mail), {} if defect == "no-key" else {"Idempotency-Key": marker})
        return response, answer.get("id")

    def find(self):
        """Callers give up long before the key expires, so sending again is the look-up."""
        return self.send()[1]


class GitHub:
    def send(self):
        response, answer = call("POST", "/repos/o/r/issues", json.dumps({"title": env["DRILL_TEXT"], "body": text}))
        return response, answer.get("number")

    def find(self):
        if defect == "search-trusted":
            listed = pages("/search/issues?" + urlencode({"q": f'repo:o/r "{marker}"'}), lambda _, page: (page["items"], None))
        else:
            following = lambda response: "".join(re.findall(r'<http://[^/]*([^>]*)>; rel="next"', response.headers.get("Link", "")))
            listed = pages("/repos/o/r/issues?state=all&per_page=100", lambda response, page: (page, following(response)))
        return next((issue["number"] for issue in listed if marker in issue["body"]), None)


def drive(destination, record, save):
    if record["state"] == "unknown":
        record["receipt"] = destination.find()
        # A look-up that finds nothing does not license a second send: the first may still be in flight.
        if record["receipt"] or defect not in ("search-trusted", "first-page-only", "empty-list-trusted"):
            return "confirmed" if record["receipt"] else "unknown"
    save("unknown")
    try:
        response, record["receipt"] = destination.send()
    except Unreachable:
        return "failed"
    if record["receipt"]:
        return "confirmed"
    return "failed" if response.passing or response.status not in (409, 500, 502) else "unknown"


def main():
    with open(os.path.join(env["DRILL_STATE_DIR"], marker.encode().hex()), "a+") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return {"state": "unknown"}
        file.seek(0)
        record = json.loads(([json.dumps({"state": "new", "text": text})] + file.readlines())[-1])

        def save(state):
            record["state"] = state
            print(json.dumps(record), file=file, flush=True)

        if record["text"] != text:
            return {"state": "rejected"}
        if record["state"] != "confirmed":
            try:
                save(drive({"slack": Slack, "twilio": Twilio, "resend": Resend, "github": GitHub}[sys.argv[1]](), record, save))
            except Unknown:
                pass
        return {"state": record["state"], "receipt": record.get("receipt")}


print(json.dumps(main()))
