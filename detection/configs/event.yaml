# An event on a FIFO queue, under a stored deduplication id.
version: 1
destination: sqs-fifo
target:
  deliver: ../.bin/command -flow event deliver
  status: ../.bin/command -flow event status
  recover: ../.bin/command -flow event recover
  tenants: true
  clock: offset
  pass_env: [DEFECT]
timeouts: {hang: 2500ms}
