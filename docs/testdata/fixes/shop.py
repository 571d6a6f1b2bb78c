"""Serves one example of guides/fixes.md, which the test saves as example.py, and gives it the helpers that the page names."""
import json
import os
import random  # noqa: F401 (the examples use it)
import smtplib
import sqlite3
import time  # noqa: F401 (the examples use it)
import uuid  # noqa: F401 (the examples use it)
from contextlib import closing
from http.client import HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen


class StripeError(Exception):
    pass


class Declined(StripeError):
    pass


def stripe(query="", form=None, key=None):
    headers = {"Authorization": "Bearer " + os.environ["DRILL_API_KEY"], **({"Idempotency-Key": key} if key else {})}
    request = Request(os.environ["DRILL_URL"] + "/v1/payment_intents" + query, form and urlencode(form).encode(), headers)
    try:
        with urlopen(request, timeout=2) as response:
            return json.load(response)
    except (OSError, HTTPException, ValueError) as error:
        raise (Declined if isinstance(error, HTTPError) and error.code == 402 else StripeError)(error)


def charge(order, key):
    form = {"amount": order.amount, "currency": "usd", "payment_method": "pm_card_visa", "confirm": "true", "metadata[order]": order.id}
    return stripe(form=form, key=key)


def find_payment(order):
    return next((p for p in stripe("?limit=100")["data"] if p["metadata"].get("order") == order.id and p["status"] == "succeeded"), None)


def send_receipt(order_id):
    with smtplib.SMTP(os.environ["DRILL_SMTP_HOST"], int(os.environ["DRILL_SMTP_PLAIN_PORT"]), "shop.test", timeout=2) as server:
        server.sendmail("shop@example.test", "ann@example.test", f"Subject: Receipt for {order_id}\r\n\r\nThank you.")


def sql(query, *values):
    with closing(sqlite3.connect(os.environ["DRILL_STATE_DIR"] + "/shop.db", isolation_level=None)) as db:
        return db.execute(query, values).fetchall()


def handle(order):
    charge(order, key=f"pay-{order.id}")
    return "confirmed"


def on_event(event):
    pass


class Shop(BaseHTTPRequestHandler):
    def do_PUT(self):
        order = SimpleNamespace(id=self.path.split("/")[2], customer="ann", amount=self.body()["amount"])
        self.reply(lambda: {"state": handle(order)})

    def do_POST(self):
        event = self.body()
        self.reply(lambda: on_event(event))

    def body(self):
        return json.loads(self.rfile.read(int(self.headers["Content-Length"])))

    def reply(self, work):
        try:
            status, body = 200, work()
        except (StripeError, OSError):
            status, body = 503, {"state": "unknown"}
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


with open("example.py") as example:
    exec(example.read())
sql("CREATE TABLE IF NOT EXISTS orders (id PRIMARY KEY, amount)")
sql("CREATE TABLE IF NOT EXISTS receipts (order_id PRIMARY KEY, state)")
ThreadingHTTPServer(("127.0.0.1", int(os.environ["DRILL_PORT"])), Shop).serve_forever()
