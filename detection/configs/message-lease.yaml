# A message under a lease that expires.
version: 1
destination: whatsapp
target:
  deliver: ../.bin/command -flow message -exclusion lease deliver
  status: ../.bin/command -flow message -exclusion lease status
  recover: ../.bin/command -flow message -exclusion lease recover
  tenants: true
  clock: offset
  lease: 10m
  pass_env: [DEFECT]
timeouts: {hang: 2500ms}
