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
  lag: 1h
  webhooks: stripe
