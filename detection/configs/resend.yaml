# Sends a mail under a derived key.
version: 1
destination: resend
target:
  deliver: /usr/bin/python3 -S ../integrations/scripts/notify.py resend
  tenants: true
  clock: none
  retry_horizon: 1h
  pass_env: [DEFECT]
timeouts: {hang: 2500ms}
