# Stripe payments, as an HTTP service on SQLite.
version: 1
destination: stripe-v1
build: go build -o .bin/reference .
target:
  setup: .bin/reference migrate
  start: .bin/reference serve
  ready: /healthz
  deliver:
    http: PUT /tenants/${DRILL_TENANT}/payments/${DRILL_OP}
    json: {amount: "${DRILL_AMOUNT}", currency: usd, method: pm_card_visa, description: "${DRILL_TEXT}"}
  status: {http: "GET /admin/tenants/${DRILL_TENANT}/operations/${DRILL_OP}"}
  recover: .bin/reference reconcile
  tenants: true
  clock: offset
  claim: {state: status, states: {done: confirmed, being checked: unknown}}
  env:
    LISTEN: 127.0.0.1:${DRILL_PORT}
    DATABASE: ${DRILL_STATE_DIR}/ledger.db
    STRIPE_URL: ${DRILL_URL}
    STRIPE_API_KEY: ${DRILL_API_KEY}
    CLOCK_OFFSET_FILE: ${DRILL_CLOCK_FILE}
    REQUEST_TIMEOUT: 1s
    RETRY_BACKOFF: 40ms
