version: 1
destination: stripe-v1
target:
  deliver: curl -fsS -m 2 "$DRILL_URL/v1/payment_intents" --oauth2-bearer "$DRILL_API_KEY" -H "Idempotency-Key:$DRILL_OP-$$" -d amount="$DRILL_AMOUNT" -d currency=usd -d payment_method=pm_card_visa -d confirm=true
  retry_horizon: 1h # the defect is above: $$ gives each process a key of its own
