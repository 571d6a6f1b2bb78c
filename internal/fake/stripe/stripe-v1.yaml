contract:
  summary: "Stripe API v1: payments, refunds and customers; keys last 24h and store errors too"
  hosts: [api.stripe.com]
  key: {header: Idempotency-Key, max_length: 255, methods: [POST]}
  scope: [account, Stripe-Account]
  retention: 24h
  stores: [successes, declines, errors]
  replay: {header: Idempotent-Replayed}
  mismatch: 400
  in_flight: 409
  decline: 402
  throttle: 429
  lag: 1h
  webhooks: stripe
documented:
  https://github.com/stripe/stripe-python/pull/1843: [throttle]
  https://docs.stripe.com/api/idempotent_requests: [key, missing, length, retention, stores, replay]
  https://docs.stripe.com/error-low-level: [scope, marker]
  https://github.com/stripe/stripe-node: [mismatch]
  https://github.com/stripe/stripe-go: [in_flight, decline, lag]
  https://docs.stripe.com/webhooks: [webhooks]
assumed:
  - A payment intent counts as a `payment` from its creation, confirmed or not, and can be refunded either way.
  - "`confirm=true` succeeds with any payment method or none, except one whose name holds `chargeDeclined`."
  - A customer id on a payment need not exist. Parameters that the fake does not know are accepted on writes and refused on lists.
  - A decline leaves no object behind, whereas Stripe keeps the failed payment intent.
  - A payment intent sends `payment_intent.*` events only. A refund sends `refund.created`, then `charge.refunded`.
