# Every process takes over a second to start.
version: 1
destination: stripe-v1
target:
  deliver: ../.bin/command -startup 1200ms deliver
  status: ../.bin/command -startup 1200ms status
  recover: ../.bin/command -startup 1200ms recover
  tenants: true
  clock: offset
  pass_env: [DEFECT]
timeouts: {hang: 2500ms}
