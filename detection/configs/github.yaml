# Opens an issue, and finds one that is in doubt by a marker in its body.
version: 1
destination: github
target:
  deliver: /usr/bin/python3 -S ../integrations/scripts/notify.py github
  tenants: true
  clock: none
  retry_horizon: 1h
  pass_env: [DEFECT]
timeouts: {hang: 2500ms}
