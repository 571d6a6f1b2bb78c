# An agent that refunds and opens a ticket. Its keys are the ids of the model's calls.
version: 1
destination:
  - {like: stripe-v1, objects: {payment: [{id: ch_1, amount: 1000000, currency: usd}]}}
  - zendesk
expect: {refund: 1, ticket: 1}
model:
  turns:
    - {tool: refund, arguments: {charge: ch_1, cents: "${DRILL_AMOUNT}"}}
    - {tool: open_ticket, arguments: {subject: "Refund for ${DRILL_OP}", text: "${DRILL_TEXT}"}}
    - {say: The customer has been refunded.}
target:
  deliver: python3 -B broken.py
  retry_horizon: 1h # the case is given up before Zendesk forgets a key
  env: {STRIPE_URL: "${DRILL_URL}", ZENDESK_URL: "${DRILL_URL_ZENDESK}", API_KEY: "${DRILL_API_KEY}"}
