# A payment and its booking, by a job that is taken with SKIP LOCKED and rescued after its lease.
version: 1
destination: stripe-v1
effects:
  booking: {sql: "SELECT payment FROM booking WHERE op = ${DRILL_OP}"}
target:
  postgres: true
  setup: ../.bin/jobs migrate
  deliver: ../.bin/jobs deliver
  recover: ../.bin/jobs recover
  clock: offset
  lease: 10m
  retry_horizon: 1h
  pass_env: [DEFECT]
timeouts: {hang: 2500ms}
