"""Calls a stripe-v1 fake, then one that throttles, declines and fails, in that order."""
import sys
import unittest

import stripe

raises = unittest.TestCase().assertRaises
stripe.api_key, stripe.api_base = "sk_test_dummy", sys.argv[1]


def pay(key, amount=500):
    return stripe.PaymentIntent.create(amount=amount, currency="usd", confirm=True, metadata={"op": key}, idempotency_key=key)


first = pay("a")
assert first.status == "succeeded" and pay("a").id == first.id
raises(stripe.error.IdempotencyError, pay, "a", 600)
assert stripe.Refund.create(payment_intent=first.id, amount=100).amount == 100
raises(stripe.error.InvalidRequestError, stripe.Refund.create, payment_intent=first.id, amount=401)
pay("b")
pay("c")
assert [p.metadata.op for p in stripe.PaymentIntent.list(limit=2).auto_paging_iter()] == ["c", "b", "a"]
assert len(list(stripe.PaymentIntent.search(query="currency:'usd'", limit=2).auto_paging_iter())) == 3

stripe.api_base = sys.argv[2]
raises(stripe.error.RateLimitError, pay, "a")
raises(stripe.error.CardError, pay, "a")
raises(stripe.error.APIError, pay, "b")
raises(stripe.error.APIError, pay, "b")
