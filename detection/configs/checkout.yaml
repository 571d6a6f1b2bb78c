# A service that takes payment through Checkout, and opens a shipping ticket from the webhook or from its success page.
version: 1
destination: [stripe-v1, zendesk]
expect: {payment: 1, ticket: 1}
target:
  start: ../.bin/checkout
  ready: /healthz
  deliver:
    http: POST /orders
    json: {tenant: "${DRILL_TENANT}", id: "${DRILL_OP}", amount: "${DRILL_AMOUNT}", text: "${DRILL_TEXT}"}
  status: {http: "GET /orders/${DRILL_TENANT}/${DRILL_OP}"}
  idle: {http: GET /healthz}
  webhook: /webhooks
  tenants: true
  clock: offset
  pass_env: [DEFECT]
timeouts: {hang: 2500ms, watch: 100ms}
