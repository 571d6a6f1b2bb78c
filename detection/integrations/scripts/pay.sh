#!/bin/sh
# Pays with curl. Arguments go to curl.
case "$DEFECT" in
no-key) ;;
key-from-pid) set -- "$@" -H "Idempotency-Key: $DRILL_OP-$$" ;;
*) set -- "$@" -H "Idempotency-Key: $DRILL_TENANT/$DRILL_OP" ;;
esac
[ "$DEFECT" = without-fail-flag ] || set -- "$@" --fail
exec curl -sS "$@" "$DRILL_URL/v1/payment_intents" --oauth2-bearer "$DRILL_API_KEY" \
	-d amount="$DRILL_AMOUNT" -d currency=usd -d payment_method=pm_card_visa -d confirm=true
