version: 1
destination: [stripe-v1, smtp]
target:
  start: python3 shop.py
  deliver:
    http: PUT /orders/${DRILL_OP}
    json: {amount: "${DRILL_AMOUNT}"}
  webhook: /webhook
  idle: "true"
