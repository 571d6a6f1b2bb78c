# The reply is one of many things on stdout.
version: 1
destination: stripe-v1
target:
  deliver: ../.bin/command -noisy deliver
  status: ../.bin/command -noisy status
  recover: ../.bin/command -noisy recover
  tenants: true
  clock: offset
  pass_env: [DEFECT]
timeouts: {hang: 2500ms}
