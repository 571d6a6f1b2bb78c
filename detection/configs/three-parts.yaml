# One message in three parts, over one connection.
version: 1
destination: whatsapp
target:
  deliver: ../.bin/command -flow three-parts deliver
  status: ../.bin/command -flow three-parts status
  recover: ../.bin/command -flow three-parts recover
  tenants: true
  clock: offset
  pass_env: [DEFECT]
timeouts: {hang: 2500ms}
