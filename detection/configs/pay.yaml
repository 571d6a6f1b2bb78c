# A payment under a stored key. A second worker answers that it is busy.
version: 1
destination: stripe-v1
target:
  deliver: ../.bin/command deliver
  status: ../.bin/command status
  recover: ../.bin/command recover
  tenants: true
  clock: offset
  pass_env: [DEFECT]
timeouts: {hang: 2500ms}
