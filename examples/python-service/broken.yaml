version: 1
destination: stripe-v1
target:
  start: python3 broken.py
  ready: /healthz
  deliver:
    http: PUT /orders/${DRILL_OP}
    json: {amount: "${DRILL_AMOUNT}"}
  status:
    http: GET /orders/${DRILL_OP}
  env:
    PORT: ${DRILL_PORT}
    DATABASE: ${DRILL_STATE_DIR}/orders.db
    STRIPE_URL: ${DRILL_URL}
    STRIPE_API_KEY: ${DRILL_API_KEY}
