"""Pays with requests at Stripe's real host, which only retrydrill's proxy should ever answer for."""

import json
import os
import sys
import uuid

import requests
from urllib3.util import Retry

env = os.environ
headers = {"Authorization": "Bearer " + env["DRILL_API_KEY"]}
if env.get("DEFECT") == "key-per-process":
    headers["Idempotency-Key"] = str(uuid.uuid4())
elif env.get("DEFECT") != "no-key":
    headers["Idempotency-Key"] = env["DRILL_TENANT"] + "/" + env["DRILL_OP"]

session = requests.Session()
if "--retries" in sys.argv:
    retry = Retry(2, backoff_factor=0.05, status_forcelist=[429, 500, 502, 503], allowed_methods=None)
    session.mount("https://", requests.adapters.HTTPAdapter(max_retries=retry))

response = session.post(
    "https://api.stripe.com/v1/payment_intents",
    headers=headers,
    data={"amount": env["DRILL_AMOUNT"], "currency": "usd", "payment_method": "pm_card_visa", "confirm": "true"},
)
response.raise_for_status()
print(json.dumps({"receipt": response.json()["id"]}))
