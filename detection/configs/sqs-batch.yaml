# Sends three messages in one batch, and resends those that failed.
version: 1
destination: sqs-fifo
target:
  deliver: /usr/bin/python3 -S ../integrations/scripts/publish_batch.py
  tenants: true
  clock: none
  retry_horizon: 4m
  pass_env: [DEFECT]
timeouts: {hang: 2500ms}
