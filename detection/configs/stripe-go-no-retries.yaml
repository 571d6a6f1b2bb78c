# stripe-go with its retries off.
version: 1
destination: stripe-v1
target:
  deliver: ../.bin/stripego -no-retries
  tenants: true
  clock: none
  retry_horizon: 1h
  pass_env: [DEFECT]
timeouts: {hang: 500ms}
