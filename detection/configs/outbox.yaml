# A message whose row is committed to PostgreSQL before it is sent.
version: 1
destination: whatsapp
target:
  postgres: true
  setup: ../.bin/outbox migrate
  deliver: ../.bin/outbox deliver
  tenants: true
  clock: none
  pass_env: [DEFECT]
timeouts: {hang: 2500ms}
