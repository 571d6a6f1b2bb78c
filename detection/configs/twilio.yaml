# Sends a text, and finds one that is in doubt among those to its recipient.
version: 1
destination: twilio
target:
  deliver: /usr/bin/python3 -S ../integrations/scripts/notify.py twilio
  tenants: true
  clock: none
  retry_horizon: 1h
  pass_env: [DEFECT]
timeouts: {hang: 2500ms}
