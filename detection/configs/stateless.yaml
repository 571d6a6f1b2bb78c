# No store: a derived key, and a look-up for when it has expired.
version: 1
destination: stripe-v1
target:
  deliver: ../.bin/stateless -look-up
  tenants: true
  clock: none
  pass_env: [DEFECT]
timeouts: {hang: 2500ms}
