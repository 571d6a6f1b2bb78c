# A message that is never resent while it is in doubt.
version: 1
destination: whatsapp
target:
  deliver: ../.bin/command -flow message deliver
  status: ../.bin/command -flow message status
  recover: ../.bin/command -flow message recover
  tenants: true
  clock: offset
  pass_env: [DEFECT]
timeouts: {hang: 2500ms}
