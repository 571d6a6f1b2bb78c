"""Makes a purchase and a subscription through Checkout, given the fake's URL, the payer's and the webhook secret."""
import json
import sys
import urllib.parse
import urllib.request

import stripe

stripe.api_base, payer, secret = sys.argv[1:]
stripe.api_key, stripe.api_version = "sk_test_dummy", "2022-11-15"


def pay(session):
    with urllib.request.urlopen(payer, urllib.parse.urlencode({"url": session.url}).encode()) as answer:
        events = [stripe.Webhook.construct_event(body, signature, secret) for body, signature in json.load(answer)]
    assert all(event.api_version == stripe.api_version for event in events)
    return {event.type: event.data.object for event in events}


tea = {"quantity": 2, "price_data": {"currency": "usd", "unit_amount": 250, "product_data": {"name": "Tea"}}}
told = pay(stripe.checkout.Session.create(mode="payment", line_items=[tea], metadata={"order": 1}, success_url="https://shop.test/"))
session = stripe.checkout.Session.retrieve(told["checkout.session.completed"].id, expand=["line_items", "payment_intent.latest_charge"])
assert (session.payment_status, session.amount_total, session.metadata.order) == ("paid", 500, "1")
assert session.payment_intent.latest_charge.receipt_url == told["charge.succeeded"].receipt_url
assert [item.description for item in stripe.checkout.Session.list_line_items(session.id).auto_paging_iter()] == ["Tea"]
assert [found.id for found in stripe.checkout.Session.list(payment_intent=session.payment_intent.id)] == [session.id]

told = pay(stripe.checkout.Session.create(mode="subscription", line_items=[{"price": "price_pro", "quantity": 1}], customer_email="a@example.com"))
assert (told["customer.subscription.created"].status, told["customer.subscription.updated"].status) == ("incomplete", "active")
subscription = stripe.Subscription.retrieve(told["invoice.paid"].subscription, expand=["latest_invoice.payment_intent", "customer"])
assert subscription.latest_invoice.payment_intent.status == "succeeded" and subscription.customer.email == "a@example.com"
assert subscription["items"].data[0].price.id == subscription.plan.id == "price_pro"
assert stripe.Subscription.modify(subscription.id, cancel_at_period_end=True).cancel_at == subscription.current_period_end

try:
    stripe.PaymentIntent.create(amount=5, currency="usd", payment_method="pm_card_chargeDeclined", confirm=True)
    sys.exit("the card was not declined")
except stripe.error.CardError as declined:
    assert stripe.PaymentIntent.retrieve(declined.error.payment_intent["id"]).last_payment_error.code == "card_declined"
