"""Pays with Stripe's SDK at its real host, which only retrydrill's proxy should ever answer for."""

import json
import os
import sys

import stripe

env = os.environ
stripe.api_key = env["DRILL_API_KEY"]
if "--retries" in sys.argv:
    stripe.max_network_retries = 2

key = None if env.get("DEFECT") == "automatic-key" else env["DRILL_TENANT"] + "/" + env["DRILL_OP"]
payment = stripe.PaymentIntent.create(
    amount=int(env["DRILL_AMOUNT"]), currency="usd", payment_method="pm_card_visa", confirm=True, idempotency_key=key
)
print(json.dumps({"receipt": payment.id}))
