version: 1
destination: stripe-v1
target:
  deliver: python3 broken.py "$DRILL_OP" "$DRILL_AMOUNT"
  env: {STRIPE_URL: "${DRILL_URL}", STRIPE_API_KEY: "${DRILL_API_KEY}"}
