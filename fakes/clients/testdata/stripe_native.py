"""Calls a stripe-v1 fake to which a contract has added top-ups."""
import sys
import unittest

import stripe

stripe.api_key, stripe.api_base = "sk_test_dummy", sys.argv[1]

made = [stripe.Topup.create(amount=n, currency="usd", metadata={"op": str(n)}) for n in (1, 2, 3)]
assert isinstance(made[0], stripe.Topup) and made[0].amount == 1
assert stripe.Topup.retrieve(made[1].id).metadata.op == "2"
assert [t.amount for t in stripe.Topup.list(limit=2).auto_paging_iter()] == [3, 2, 1]
assert [t.amount for t in stripe.Topup.list(limit=1, ending_before=made[0].id).auto_paging_iter()] == [2, 3]
assert stripe.Event.list(type="topup.succeeded").data[0].data.object.id == made[2].id
unittest.TestCase().assertRaises(stripe.error.InvalidRequestError, stripe.Topup.retrieve, "tu_none")
