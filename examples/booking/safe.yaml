version: 1
destination: booking.yaml
target:
  deliver: python3 safe.py "$DRILL_OP" "$DRILL_AMOUNT" "$DRILL_TEXT"
  env: {BOOKING_URL: "${DRILL_URL}", BOOKING_DB: "${DRILL_STATE_DIR}/bookings.db"}
