version: 1
destination: stripe-v1
build: go build -o .bin/naive .
target:
  deliver: .bin/naive -amount "$DRILL_AMOUNT"
  env: {STRIPE_URL: "${DRILL_URL}", STRIPE_API_KEY: "${DRILL_API_KEY}"}
