# stripe-go as it comes, with two retries.
version: 1
destination: stripe-v1
target:
  deliver: ../.bin/stripego
  tenants: true
  clock: none
  retry_horizon: 1h
  pass_env: [DEFECT]
timeouts: {hang: 500ms}
