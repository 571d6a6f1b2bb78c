# A service that pays, and adds a shipment to PostgreSQL when the payment's webhook comes.
version: 1
destination: stripe-v1
effects:
  shipment: {sql: "SELECT reference FROM shipment WHERE reference = 'shop/' || ${DRILL_OP}"}
target:
  postgres: true
  setup: ../.bin/inbox migrate
  start: ../.bin/inbox serve
  ready: /healthz
  deliver:
    http: POST /orders
    json: {tenant: shop, id: "${DRILL_OP}", amount: "${DRILL_AMOUNT}", text: "${DRILL_TEXT}"}
  webhook: /webhooks
  clock: offset
  pass_env: [DEFECT]
timeouts: {hang: 2500ms, watch: 100ms}
