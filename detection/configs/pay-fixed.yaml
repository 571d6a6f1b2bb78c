# A payment whose price is the same for every order.
version: 1
destination: stripe-v1
target:
  deliver: ../.bin/command -price 2900 deliver
  status: ../.bin/command -price 2900 status
  recover: ../.bin/command -price 2900 recover
  tenants: true
  clock: offset
  pass_env: [DEFECT]
timeouts: {hang: 2500ms}
