# As shop.yaml, and it says that the payment's webhook must be handled.
version: 1
destination: [stripe-v1, zendesk]
matters: {webhook: [payment_intent.succeeded]}
target:
  start: ../.bin/shop
  ready: /healthz
  deliver:
    http: POST /orders
    json: {tenant: "${DRILL_TENANT}", id: "${DRILL_OP}", amount: "${DRILL_AMOUNT}", text: "${DRILL_TEXT}"}
  status: {http: "GET /orders/${DRILL_TENANT}/${DRILL_OP}"}
  webhook: /webhooks
  tenants: true
  clock: offset
  pass_env: [DEFECT]
timeouts: {hang: 2500ms, watch: 100ms}
