# Django, Celery, Redis and PostgreSQL. It is paid through Checkout, and claims each receipt before it mails it.
version: 1
destination: [stripe-v1, smtp]
target:
  postgres: true
  redis: true
  migrate: /usr/bin/python3 manage.py migrate
  start:
    web: gunicorn --threads 4 shop.wsgi
    tasks: /usr/bin/python3 -m celery -A shop worker --concurrency 1 --without-mingle --without-gossip
  port: 8000
  ready: {web: /signup/}
  prepare:
    - {http: GET /signup/, capture: {csrf: {cookie: csrftoken}}}
    - http: POST /signup/
      form: {csrfmiddlewaretoken: "${DRILL_CAPTURE_CSRF}", username: "${DRILL_OP}", password1: open-sesame, password2: open-sesame}
      capture: {csrf: {cookie: csrftoken}} # logging in changes it
    - http: POST /orders/
      form: {csrfmiddlewaretoken: "${DRILL_CAPTURE_CSRF}", amount: "${DRILL_AMOUNT}", email: "${DRILL_EMAIL}"}
      capture: {order: id}
  deliver: {http: "POST /orders/${DRILL_CAPTURE_ORDER}/pay/", headers: {X-CSRFToken: "${DRILL_CAPTURE_CSRF}"}}
  status: {http: "GET /orders/${DRILL_CAPTURE_ORDER}/"}
  webhook: {path: /webhook/, secret: whsec_only_for_drills}
  idle: {sql: "SELECT count(*) FROM shop_order WHERE state IN ('paid', 'mailing')"}
  recover: /usr/bin/python3 manage.py requeue
  claim: {http: {303: pending}, states: {new: absent, open: pending, paid: pending, mailing: pending}}
  env:
    RECEIPTS: safe
    SECRET_KEY: only-for-drills
    STRIPE_API_KEY: sk_test_only_for_drills
    STRIPE_WEBHOOK_SECRET: whsec_only_for_drills
