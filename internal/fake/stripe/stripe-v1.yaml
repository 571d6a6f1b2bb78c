contract:
  summary: "Stripe API v1: payments, Checkout, Billing and transfers; keys last 24h and store errors too"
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
  - "[Stripe](stripe.md) says what counts, and how the harness plays the payer."
  - "Documented in [stripe-go](https://github.com/stripe/stripe-go): the fields of objects, the parameters and filters, `expand`, single-use
    tokens, a deleted customer's answer, and the intent and charge in a decline. The values that no request sets are assumed."
  - That `Stripe-Account` divides objects is documented. That an event has the API version of its request is assumed.
  - While the payer is off, a payment intent counts as a `payment` from its creation, confirmed or not, and can be refunded either way.
  - "`confirm=true` succeeds with any payment method or none, except one whose name holds `chargeDeclined`."
  - A customer id on a write need not exist. A price, product, payment method or account from configuration is assumed.
  - A decline leaves its intent, its charge and its `incomplete` subscription behind, as documented, but sends no event. Lists show them only while the payer is on.
  - The types of a purchase's events are documented. Their order is assumed, and Stripe promises none.
  - Writes on intents, charges, refunds, customers and payment methods accept any parameter. Other routes name one that they lack.
  - Discounts, tax, shipping rates and fees are accepted, and change no amount.
  - A subscription with nothing to pay yet gets a `pending_setup_intent` only under `default_incomplete`, and only without a card.
  - A change to a subscription is billed only under `always_invoice`, for the whole difference, or when it ends a trial.
  - Every account is fully onboarded, and starts with 1,000,000.00 USD. A transfer never lacks funds.
  - Time does nothing by itself. No session expires, no subscription renews, and no draft is finalized.
native:
  create: {status: 200, set: {object: "${route.kind}", created: "${now.unix}", livemode: false, metadata: "${metadata|{}}"}}
  delete: {respond: {id: "${id}", object: "${object}", deleted: true}}
  list:
    order: newest
    page_size: 100
    paging: {size: limit, default: 10, after: starting_after, before: ending_before}
    respond: {object: list, url: "${request.path}", data: "${items}", has_more: "${has_more}"}
