# A second worker waits for the first one's lock.
version: 1
destination: stripe-v1
target:
  deliver: ../.bin/command -exclusion block deliver
  status: ../.bin/command -exclusion block status
  recover: ../.bin/command -exclusion block recover
  tenants: true
  clock: offset
  pass_env: [DEFECT]
timeouts: {hang: 2500ms}
