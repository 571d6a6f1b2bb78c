contract:
  summary: "The IETF Idempotency-Key draft, on orders; the key is required and lasts 24h"
  key: {header: Idempotency-Key, required: true}
  scope: endpoint
  retention: 24h
  stores: [successes, declines, errors]
  mismatch: 422
  in_flight: 409
  decline: 402
  webhooks: standard
  routes:
    - {create: POST /orders, effect: order}
    - {list: GET /orders, effect: order}
    - {get: "GET /orders/{id}", effect: order}
