# go-retryablehttp with short waits.
version: 1
destination: stripe-v1
target:
  deliver: ../.bin/retryable -quick
  tenants: true
  clock: none
  retry_horizon: 1h
  claim: {receipt: id}
  pass_env: [DEFECT]
timeouts: {hang: 500ms}
