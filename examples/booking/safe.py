"""Books once per reference, however often it is run: safe.py REFERENCE PRICE NOTE."""
import http.client
import json
import os
import random
import sqlite3
import sys
import time
import urllib.error
import urllib.parse
import urllib.request
import uuid

BOOKINGS = os.environ["BOOKING_URL"] + "/v2/bookings"
SOLD_OUT = 410


def call(url, body=None):
    request = urllib.request.Request(url, body and json.dumps(body).encode(), {"Content-Type": "application/json"})
    with urllib.request.urlopen(request, timeout=3) as response:
        return json.load(response)


def remember(reference, price, note):
    """Stores the booking with its key before anything is sent, and returns what was stored first."""
    with sqlite3.connect(os.environ["BOOKING_DB"]) as db:
        db.execute("CREATE TABLE IF NOT EXISTS bookings (reference TEXT PRIMARY KEY, key TEXT, price INTEGER, note TEXT)")
        db.execute("INSERT OR IGNORE INTO bookings VALUES (?, ?, ?, ?)", (reference, str(uuid.uuid4()), price, note))
        return db.execute("SELECT key, price, note FROM bookings WHERE reference = ?", (reference,)).fetchone()


def book(reference, price, note):
    key, *stored = remember(reference, price, note)
    if stored != [price, note]:
        return {"state": "rejected"}
    pause = 0
    for attempt in range(4):
        time.sleep(pause)
        pause = 0.2 * 2**attempt * random.uniform(1, 1.5)
        try:
            # The look-up covers a key that has expired. The key covers a request that is still in flight.
            found = call(BOOKINGS + "?" + urllib.parse.urlencode({"reference": reference}))["data"]
            booking = found[0] if found else call(BOOKINGS, {"request_id": key, "reference": reference, "price": price, "note": note})
            return {"state": "confirmed", "receipt": booking["id"]}
        except urllib.error.HTTPError as error:
            if error.code == SOLD_OUT:
                return {"state": "failed"}
            pause = max(pause, int(error.headers.get("Retry-After", 0)))
        except (OSError, http.client.HTTPException, ValueError):
            pass
    return {"state": "unknown"}


print(json.dumps(book(sys.argv[1], int(sys.argv[2]), sys.argv[3])))
