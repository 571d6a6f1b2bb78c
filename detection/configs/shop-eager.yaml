# A service that pays and then opens a shipping ticket, unless the webhook has done so first.
version: 1
destination: [stripe-v1, zendesk]
target:
  start: ../.bin/shop ships-at-once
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
