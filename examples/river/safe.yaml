# Every run of the job uses the key that was stored with the payment.
version: 1
destination: stripe-v1
build: go build -o .bin/billing .
target:
  postgres: true
  migrate: .bin/billing migrate
  start:
    api: .bin/billing api
    consumer: .bin/billing consumer
  ready: {api: /healthz}
  deliver:
    http: PUT /payments/${DRILL_OP}
    json: {amount: "${DRILL_AMOUNT}"}
  status: {sql: "SELECT state, receipt, amount, attempts, evidence FROM payments WHERE id = ${DRILL_OP}"}
  idle: {sql: "SELECT count(*) FROM river_job WHERE finalized_at IS NULL"}
  recover: .bin/billing rescue
  env:
    LISTEN: 127.0.0.1:${DRILL_PORT}
    DATABASE_URL: ${DRILL_DATABASE_URL}
    STRIPE_URL: ${DRILL_URL}
    STRIPE_API_KEY: ${DRILL_API_KEY}
    KEY_RETENTION: ${DRILL_RETENTION_SECONDS}s
