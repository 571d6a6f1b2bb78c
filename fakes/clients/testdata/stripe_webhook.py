"""Verifies a webhook, given its body, its signature and the secret."""
import sys

import stripe

event = stripe.Webhook.construct_event(*sys.argv[1:])
assert event.type == "payment_intent.created" and event["request"]["idempotency_key"] == "a"
