# The same as pay.yaml, at a destination that says how long to wait. Stripe does not.
version: 1
destination: {like: stripe-v1, throttle: {status: 429, headers: {Retry-After: 1}}}
target:
  deliver: ../.bin/command deliver
  status: ../.bin/command status
  recover: ../.bin/command recover
  tenants: true
  clock: offset
  pass_env: [DEFECT]
timeouts: {hang: 2500ms}
