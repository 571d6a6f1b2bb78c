# Stripe's Python SDK as it comes.
version: 1
destination: stripe-v1
target:
  deliver: /usr/bin/python3 ../integrations/scripts/pay_stripe.py
  tenants: true
  clock: none
  retry_horizon: 1h
  pass_env: [DEFECT]
timeouts: {hang: 500ms}
