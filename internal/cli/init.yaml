version: 1
destination: stripe-v1 # "retrydrill list" shows the others; your own API can be described here too

target:
  # Hands one operation (DRILL_OP, DRILL_AMOUNT, DRILL_TEXT, ...) to your integration.
  # It exits 0 on success, or prints {"state": "confirmed"}, "failed" or "unknown".
  # This sample is built into retrydrill: put your own command in its place.
  deliver: >-
    RETRYDRILL demo-worker safe

  # Point your client at the fake. Nothing else from your shell gets in, unless it is under pass_env.
  env:
    STRIPE_API_BASE: ${DRILL_URL}
    STRIPE_API_KEY: ${DRILL_API_KEY}

  # status: ./show-operation  # prints what is stored of DRILL_OP; keep state in DRILL_STATE_DIR
  # recover: ./reconcile      # your cron job
  # tenants: true             # operations are told apart by DRILL_TENANT too

# Every effect of a run without faults is required. Say here if one may be left out.
# expect: {payment: 1, customer: {min: 0, max: 1}}

# Your own rows can be counted too: a line of output each. With "destination: none", only they are.
# effects: {shipment: ./list-shipments}
