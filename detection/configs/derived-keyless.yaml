# The same program as in derived-stripe.yaml, at a destination without keys.
version: 1
destination: {like: stripe-v1, key: none}
target:
  deliver: ../.bin/stateless
  tenants: true
  clock: none
  retry_horizon: 1h
  pass_env: [DEFECT]
timeouts: {hang: 2500ms}
