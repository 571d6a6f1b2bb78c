contract:
  summary: "WhatsApp Cloud API: messages; no keys and no look-up, only status webhooks"
  hosts: [graph.facebook.com]
  key: none
  decline: 400
  throttle: 429
  webhooks: meta
kinds:
  message:
    role: notice
    matters: [to, recipient, recipient_type, phone_number_id, type, template.name, template.language, context.message_id]
    notes: [biz_opaque_callback_data, version, text.preview_url]
documented:
  https://github.com/facebook/openapi: [key]
  https://developers.facebook.com/documentation/business-messaging/whatsapp/webhooks/create-webhook-endpoint: [webhooks]
assumed:
  - That a repeat sends a second message follows from the send route having no key.
  - "`type` defaults to `text`, and `recipient_type` may be left out."
  - Throttling is a 429 with code 130429, and a decline is code 131030. The codes are documented, their statuses are not.
  - Every message gets a `sent` and then a `delivered` status, each with `contacts` and its `biz_opaque_callback_data`.
  - Under the fault `decline-later` a message is accepted, and its only status is `failed`, with code 131047. [pywa documents](https://github.com/david-lev/pywa) that this error comes so.
  - "`recipient` names a user by id, in place of `to`. The id that goes with a phone number is made up."
native:
  create: {status: 200, respond: {id: "${id}"}}
  update: &success {respond: {success: true}}
  delete: *success
  list:
    page_size: 100
    paging: {size: limit, default: 25, after: after}
    respond: {data: "${items}", paging: {cursors: {after: "${next?}"}, next: "${next_url?}"}}
