# Posts a message, and finds one that is in doubt by its metadata.
version: 1
destination: slack
target:
  deliver: /usr/bin/python3 -S ../integrations/scripts/notify.py slack
  tenants: true
  clock: none
  retry_horizon: 1h
  pass_env: [DEFECT]
timeouts: {hang: 2500ms}
