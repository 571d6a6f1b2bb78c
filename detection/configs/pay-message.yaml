# Pay, then tell the customer.
version: 1
destination: [stripe-v1, whatsapp]
target:
  deliver: ../.bin/command -flow pay-message deliver
  status: ../.bin/command -flow pay-message status
  recover: ../.bin/command -flow pay-message recover
  tenants: true
  clock: offset
  pass_env: [DEFECT]
expect: {payment: 1, message: 1}
timeouts: {hang: 2500ms}
