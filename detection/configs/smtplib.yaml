# A mail to two recipients, which is never resent while it is in doubt.
version: 1
destination: smtp
target:
  deliver: /usr/bin/python3 -S ../integrations/scripts/mail.py deliver
  status: /usr/bin/python3 -S ../integrations/scripts/mail.py status
  tenants: true
  clock: none
  pass_env: [DEFECT]
timeouts: {hang: 1s}
