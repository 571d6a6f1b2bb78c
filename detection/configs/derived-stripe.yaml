# A derived key and nothing else. Callers give up long before Stripe forgets it.
version: 1
destination: stripe-v1
target:
  deliver: ../.bin/stateless
  tenants: true
  clock: none
  retry_horizon: 1h
  pass_env: [DEFECT]
timeouts: {hang: 2500ms}
