# Pay, then refund, as a card check does.
version: 1
destination: stripe-v1
target:
  deliver: ../.bin/command -flow pay-refund deliver
  status: ../.bin/command -flow pay-refund status
  recover: ../.bin/command -flow pay-refund recover
  tenants: true
  clock: offset
  pass_env: [DEFECT]
expect: {payment: 1, refund: {min: 1, max: 1, undoes: payment}}
timeouts: {hang: 2500ms}
