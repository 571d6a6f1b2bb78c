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
documented:
  https://datatracker.ietf.org/doc/draft-ietf-httpapi-idempotency-key-header/: [key, missing, stores, replay, mismatch, in_flight]
assumed:
  - The draft has expired and is not an RFC. It leaves scope and retention to the server, and the orders are retrydrill's own.
  - A quoted and a bare key are the same key. No credential is needed.
native: {}
