# Stripe payments, one process per delivery, on MySQL or MariaDB.
version: 1
destination: stripe-v1
build: go build -o .bin/reference .
target:
  migrate: .bin/reference migrate
  deliver: >-
    .bin/reference pay -tenant "$DRILL_TENANT" -id "$DRILL_OP"
    -amount "$DRILL_AMOUNT" -description "$DRILL_TEXT" -method pm_card_visa
  status: .bin/reference status -tenant "$DRILL_TENANT" -id "$DRILL_OP"
  recover: .bin/reference reconcile
  mysql: true
  tenants: true
  clock: offset
  claim:
    state: status
    states: {done: confirmed, being checked: unknown}
  env:
    DATABASE: ${DRILL_DATABASE_URL}
    STRIPE_URL: ${DRILL_URL}
    STRIPE_API_KEY: ${DRILL_API_KEY}
    CLOCK_OFFSET_FILE: ${DRILL_CLOCK_FILE}
    REQUEST_TIMEOUT: 1s
    RETRY_BACKOFF: 40ms
