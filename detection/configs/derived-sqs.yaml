# The same program as in derived-stripe.yaml. SQS forgets its key before callers give up.
version: 1
destination: sqs-fifo
target:
  deliver: ../.bin/stateless
  tenants: true
  clock: none
  retry_horizon: 1h
  pass_env: [DEFECT]
timeouts: {hang: 2500ms}
