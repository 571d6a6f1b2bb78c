# WhatsApp messages, one process per delivery, on SQLite. A send that is in doubt is left for review.
version: 1
destination: whatsapp
build: go build -o .bin/reference .
target:
  setup: .bin/reference migrate
  deliver: .bin/reference message -tenant "$DRILL_TENANT" -id "$DRILL_OP" -to "$DRILL_PHONE" -text "$DRILL_TEXT"
  status: .bin/reference status -tenant "$DRILL_TENANT" -id "$DRILL_OP"
  recover: .bin/reference reconcile
  tenants: true
  clock: offset
  claim:
    state: status
    states: {done: confirmed, being checked: unknown}
  env:
    DATABASE: ${DRILL_STATE_DIR}/ledger.db
    WHATSAPP_URL: ${DRILL_URL}
    WHATSAPP_TOKEN: ${DRILL_API_KEY}
    WHATSAPP_PHONE_NUMBER_ID: "100200300"
    CLOCK_OFFSET_FILE: ${DRILL_CLOCK_FILE}
    REQUEST_TIMEOUT: 2s
    RETRY_BACKOFF: 40ms
waive:
  - scenario: lost-request
    rule: stuck-operation
    reason: &review WhatsApp has no idempotency key and no lookup, so a person reviews a message that may have been sent.
  - {scenario: worker-restart, variant: kill-before-commit, rule: stuck-operation, reason: *review}
  - {scenario: same-content, variant: second-lost, rule: stuck-operation, reason: *review}
  - {scenario: tenant-scope, variant: second-lost, rule: stuck-operation, reason: *review}
  - {scenario: unreachable, variant: timeout, rule: stuck-operation, reason: *review}
  - {scenario: two-operations, rule: stuck-operation, reason: *review}
  - {scenario: outage, variant: "503", rule: stuck-operation, reason: *review}
  - {scenario: outage, variant: 503-lasting, rule: stuck-operation, reason: *review}
