"""The part of the checkout service that safe.py and broken.py share: HTTP, SQLite and Stripe."""

import json
import os
import sqlite3
import time
import uuid
from contextlib import closing
from http.client import HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

SCHEMA = """CREATE TABLE IF NOT EXISTS orders (
    id TEXT PRIMARY KEY, amount INTEGER NOT NULL, key TEXT NOT NULL, created REAL NOT NULL,
    state TEXT NOT NULL DEFAULT 'unknown', receipt TEXT,
    attempts INTEGER NOT NULL DEFAULT 0, evidence TEXT NOT NULL DEFAULT 'no answer yet')"""


def query(sql, *args):
    """Run and commit one statement; return its first row, if any."""
    with closing(sqlite3.connect(os.environ["DATABASE"], isolation_level=None)) as db:
        db.row_factory = sqlite3.Row
        rows = db.execute(sql, args).fetchall()
        return dict(rows[0]) if rows else None


def load(order_id):
    return query("SELECT * FROM orders WHERE id = ?", order_id)


def store(order_id, amount):
    """Store the order with a new key, unless it exists; return whichever is stored."""
    query("INSERT INTO orders (id, amount, key, created) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
          order_id, amount, str(uuid.uuid4()), time.time())
    return load(order_id)


def charge(order):
    """Make one attempt under the order's key, and store what it showed."""
    query("UPDATE orders SET attempts = attempts + 1 WHERE id = ?", order["id"])
    form = {"amount": order["amount"], "currency": "usd", "payment_method": "pm_card_visa", "confirm": "true"}
    request = Request(os.environ["STRIPE_URL"] + "/v1/payment_intents", urlencode(form).encode(), {
        "Authorization": "Bearer " + os.environ["STRIPE_API_KEY"], "Idempotency-Key": order["key"]})
    state, receipt = "unknown", None
    try:
        with urlopen(request, timeout=2) as response:
            payment = json.load(response)
        evidence = payment["status"]
        if evidence == "succeeded":
            state, receipt = "confirmed", payment["id"]
    except (OSError, HTTPException, ValueError) as error:
        evidence = repr(error)
        if isinstance(error, HTTPError) and error.code == 402:
            state = "failed"
    query("UPDATE orders SET state = ?, receipt = ?, evidence = ? WHERE id = ? AND state = 'unknown'",
          state, receipt, evidence, order["id"])


def serve(should_charge):
    """Take orders, and charge one whenever should_charge(order) says so."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path == "/healthz":
                return self.answer(200, {})
            order = load(self.path.removeprefix("/orders/"))
            self.answer(200 if order else 404, order)

        def do_PUT(self):
            amount = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["amount"]
            order = store(self.path.removeprefix("/orders/"), amount)
            if order["amount"] != amount:
                return self.answer(409, {"error": "this order has another amount"})
            if should_charge(order):
                charge(order)
            self.answer(200, load(order["id"]))

        def answer(self, code, body):
            self.send_response(code)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    query(SCHEMA)
    ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
