version: 1
destination: booking.yaml
target:
  deliver: python3 broken.py "$DRILL_OP" "$DRILL_AMOUNT" "$DRILL_TEXT"
  env: {BOOKING_URL: "${DRILL_URL}"}
