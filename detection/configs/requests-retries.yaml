# requests with urllib3's retries on, for POST too.
version: 1
destination: stripe-v1
target:
  deliver: /usr/bin/python3 ../integrations/scripts/pay_requests.py --retries
  tenants: true
  clock: none
  retry_horizon: 1h
  pass_env: [DEFECT]
timeouts: {hang: 500ms}
