"""A support agent's loop, and its two tools. safe.py and broken.py differ only in the key that they give a tool."""
import http.client
import json
import os
import urllib.error
import urllib.parse
import urllib.request

CASE, CENTS, COMPLAINT = os.environ["DRILL_OP"], os.environ["DRILL_AMOUNT"], os.environ["DRILL_TEXT"]


def post(url, body, headers):
    """Returns the status and the answer, or 0 if none came whole."""
    try:
        with urllib.request.urlopen(urllib.request.Request(url, body.encode(), headers), timeout=3) as response:
            return response.status, json.load(response)
    except urllib.error.HTTPError as error:
        return error.code, {}
    except (OSError, ValueError, http.client.HTTPException):
        return 0, {}


def refund(key, charge, cents):
    form = urllib.parse.urlencode({"charge": charge, "amount": cents, "metadata[case]": CASE})
    return post(os.environ["STRIPE_URL"] + "/v1/refunds", form, {"Idempotency-Key": key, "Authorization": "Bearer " + os.environ["API_KEY"]})


def open_ticket(key, subject, text):
    ticket = json.dumps({"ticket": {"subject": subject, "comment": {"body": text}}})
    headers = {"Idempotency-Key": key, "Authorization": "Bearer " + os.environ["API_KEY"], "Content-Type": "application/json"}
    return post(os.environ["ZENDESK_URL"] + "/api/v2/tickets", ticket, headers)


TOOLS = {"refund": refund, "open_ticket": open_ticket}


def ask(messages):
    tools = [{"type": "function", "function": {"name": name, "parameters": {"type": "object"}}} for name in TOOLS]
    body = json.dumps({"model": "any", "messages": messages, "tools": tools})
    status, answer = post(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body, {"Content-Type": "application/json"})
    return answer["choices"][0]["message"] if status == 200 else {}


def handle_case(key_of):
    """Returns the case's state. That comes from what the tools did, never from what the model says."""
    messages, done = [{"role": "user", "content": f"Case {CASE}: refund {CENTS} cents, and open a ticket. {COMPLAINT}"}], set()
    for _ in range(10):
        message = ask(messages)
        if not message.get("tool_calls"):
            break
        messages.append(message)
        for call in message["tool_calls"]:
            name = call["function"]["name"]
            try:
                arguments = json.loads(call["function"]["arguments"])
            except ValueError:
                messages.append({"role": "tool", "tool_call_id": call["id"], "content": "The arguments are not JSON."})
                continue
            status, answer = TOOLS[name](key_of(call), **arguments)
            if status == 400:  # the key is known with other arguments
                return "rejected"
            if status not in (200, 201):  # it may have happened; the case comes again
                return "unknown"
            done.add(name)
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": json.dumps(answer)})
    return "confirmed" if done == set(TOOLS) else "unknown"
