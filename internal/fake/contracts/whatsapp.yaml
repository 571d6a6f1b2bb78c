contract:
  summary: "WhatsApp Cloud API: messages; no keys and no look-up, only status webhooks"
  hosts: [graph.facebook.com]
  key: none
  decline: 400
  webhooks: meta
