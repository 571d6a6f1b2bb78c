"""Mails a receipt to the customer and to the shop's books with smtplib, and keeps a state for each recipient."""

import contextlib
import email.message
import email.utils
import fcntl
import json
import os
import smtplib
import ssl
import sys
import time

env = os.environ
defect = env.get("DEFECT")
path = os.path.join(env["DRILL_STATE_DIR"], env["DRILL_TENANT"] + "." + env["DRILL_OP"])
params = {"amount": env["DRILL_AMOUNT"], "text": env["DRILL_TEXT"]}
UNSENT, IN_DOUBT, SENT, REFUSED = "unsent", "in doubt", "sent", "refused"


def load():
    with contextlib.suppress(FileNotFoundError), open(path) as file:
        return json.load(file)


def mark(order, recipients, state):
    order["to"].update(dict.fromkeys(recipients, state))
    with open(path + ".new", "w") as file:
        json.dump(order, file)
    os.replace(path + ".new", path)


def having(order, state):
    return [to for to in order["to"] if order["to"][to] == state]


def tell(order):
    states = set(order["to"].values())
    state = "confirmed" if states == {SENT} else "failed" if states <= {SENT, REFUSED} else "unknown"
    print(json.dumps({"state": state, "evidence": order["to"], **order}))


def receipt(order, recipients):
    message = email.message.EmailMessage()
    message["From"], message["To"] = "shop@shop.test", ", ".join(recipients)
    message["Subject"] = "Reçu pour " + order["params"]["text"]
    message["Date"], message["Message-ID"] = email.utils.formatdate(), email.utils.make_msgid(domain="shop.test")
    message.set_content("Merci. Vous avez payé {amount} centimes.".format(**order["params"]), cte="quoted-printable")
    message.add_alternative("<p>{text}</p>".format(**order["params"]), subtype="html", cte="base64")
    return message


def state_after(code):
    return UNSENT if 400 <= code < 500 else REFUSED


def attempt(order, recipients):
    order["attempts"] += 1
    server = smtplib.SMTP(env["DRILL_SMTP_HOST"], int(env["DRILL_SMTP_PORT"]), "shop.test", timeout=10)
    server.starttls(context=ssl.create_default_context())
    server.login("shop", env["DRILL_API_KEY"])
    if defect != "blind-resend":
        mark(order, recipients, IN_DOUBT)
    try:
        refused = server.send_message(receipt(order, recipients))
    except smtplib.SMTPDataError as error:
        return mark(order, recipients, state_after(error.smtp_code))
    if defect == "quit-error-retried":
        mark(order, recipients, UNSENT)
        server.quit()
    if refused and defect == "resent-to-all":
        return mark(order, recipients, UNSENT)
    for to in recipients:
        mark(order, [to], state_after(refused[to][0]) if to in refused and defect != "refusals-unread" else SENT)
    server.quit()


def deliver():
    order = load() or {"params": params, "attempts": 0, "to": {env["DRILL_EMAIL"]: UNSENT, "books@shop.test": UNSENT}}
    if order["params"] != params:
        return print(json.dumps({"state": "rejected"}))
    mark(order, [], UNSENT)
    for pause in 0, 0.05, 0.1:
        if recipients := having(order, UNSENT):
            time.sleep(pause)
            with contextlib.suppress(OSError):
                attempt(order, recipients)
    tell(order)


if sys.argv[1] == "status":
    tell(load()) if load() else print(json.dumps({"state": "absent"}))
else:
    with open(path + ".lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        deliver()
