# The queue, with a broker between the API and its jobs.
version: 1
destination: stripe-v1
target:
  start:
    api: ../.bin/queue api
    consumer: ../.bin/queue consumer
  services:
    broker: {start: ../.bin/queue broker, clock: none}
  ready: {api: /healthz}
  deliver:
    http: POST /orders
    json: {tenant: "${DRILL_TENANT}", id: "${DRILL_OP}", amount: "${DRILL_AMOUNT}", text: "${DRILL_TEXT}"}
  status: {http: "GET /orders/${DRILL_TENANT}/${DRILL_OP}"}
  idle: {http: GET /idle}
  tenants: true
  clock: offset
  pass_env: [DEFECT]
timeouts: {hang: 2500ms, settle: 5s}
