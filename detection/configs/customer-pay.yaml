# Get or create the customer, then pay.
version: 1
destination: stripe-v1
target:
  deliver: ../.bin/command -flow customer-pay deliver
  status: ../.bin/command -flow customer-pay status
  recover: ../.bin/command -flow customer-pay recover
  tenants: true
  clock: offset
  pass_env: [DEFECT]
timeouts: {hang: 2500ms}
