"""Pay an order once, with no database.

The key comes from the order's id, so it is the same on every run. Stripe forgets keys after a
day, so the script first looks for the payment. Neither would do alone: a look-up misses a
request that is still in flight.
"""

import json
import os
import sys
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

PAYMENTS = os.environ["STRIPE_URL"] + "/v1/payment_intents"
AUTH = {"Authorization": "Bearer " + os.environ["STRIPE_API_KEY"]}
STATES = {"succeeded": "confirmed", "requires_payment_method": "failed", "canceled": "failed"}


def call(request):
    with urlopen(request, timeout=2) as response:
        return json.load(response)


def find(order):
    """Read the list, which never lags, to its end. On a busy account, filter it by customer."""
    query = {"limit": 100}
    while True:
        page = call(Request(f"{PAYMENTS}?{urlencode(query)}", headers=AUTH))
        for payment in page["data"]:
            if payment["metadata"].get("order") == order:
                return payment
        if not page["has_more"]:
            return None
        query["starting_after"] = page["data"][-1]["id"]


def create(order, amount):
    form = {"amount": amount, "currency": "usd", "payment_method": "pm_card_visa",
            "confirm": "true", "metadata[order]": order}
    return call(Request(PAYMENTS, urlencode(form).encode(), {**AUTH, "Idempotency-Key": f"pay-{order}"}))


def pay(order, amount):
    try:
        payment = find(order) or create(order, amount)
    except HTTPError as error:
        return {"state": {400: "rejected", 402: "failed"}.get(error.code, "unknown")}
    if payment["amount"] != amount:
        return {"state": "rejected"}
    return {"state": STATES.get(payment["status"], "unknown"), "receipt": payment["id"]}


# Any other error ends the script with a traceback and exit code 1, which claims nothing.
print(json.dumps(pay(sys.argv[1], int(sys.argv[2]))))
