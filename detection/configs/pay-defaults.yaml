# The same as pay.yaml, with nothing said about time.
version: 1
destination: stripe-v1
target:
  deliver: ../.bin/command deliver
  status: ../.bin/command status
  recover: ../.bin/command recover
  tenants: true
  pass_env: [DEFECT]
