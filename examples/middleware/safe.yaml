# The key is locked, and is stored in the transfer's own transaction.
version: 1
destination: none
build: go build -o .bin/bank .
effects:
  transfer: {sql: "SELECT id, amount FROM transfers WHERE account = ${DRILL_TENANT} AND reference = ${DRILL_OP}"}
promise: once
target:
  postgres: true
  tenants: true
  setup: .bin/bank migrate
  start: .bin/bank serve
  ready: /healthz
  deliver:
    http: POST /transfers
    headers: {Idempotency-Key: "${DRILL_OP}", X-Account: "${DRILL_TENANT}"}
    json: {reference: "${DRILL_OP}", amount: "${DRILL_AMOUNT}"}
  env: {LISTEN: "127.0.0.1:${DRILL_PORT}", DATABASE_URL: "${DRILL_DATABASE_URL}"}
