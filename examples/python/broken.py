"""Pay an order unless Stripe already has a payment for it.

That sounds safe, but there is no key, and search lags: it misses a payment made moments ago.
"""

import json
import os
import sys
from urllib.parse import urlencode
from urllib.request import Request, urlopen

PAYMENTS = os.environ["STRIPE_URL"] + "/v1/payment_intents"
AUTH = {"Authorization": "Bearer " + os.environ["STRIPE_API_KEY"]}


def call(request):
    with urlopen(request, timeout=2) as response:
        return json.load(response)


def find(order):
    query = urlencode({"query": f"metadata['order']:'{order}'"})
    return next(iter(call(Request(f"{PAYMENTS}/search?{query}", headers=AUTH))["data"]), None)


def create(order, amount):
    form = {"amount": amount, "currency": "usd", "payment_method": "pm_card_visa",
            "confirm": "true", "metadata[order]": order}
    return call(Request(PAYMENTS, urlencode(form).encode(), AUTH))


def pay(order, amount):
    payment = find(order) or create(order, amount)
    if payment["amount"] != amount:
        return {"state": "rejected"}
    return {"state": "confirmed" if payment["status"] == "succeeded" else "failed", "receipt": payment["id"]}


print(json.dumps(pay(sys.argv[1], int(sys.argv[2]))))
