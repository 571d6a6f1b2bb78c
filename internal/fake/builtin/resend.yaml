contract:
  summary: "Resend: mails; keys last 24h, and the list has no filter"
  hosts: [api.resend.com]
  credential: required
  ids: uuid
  errors:
    respond: {statusCode: "${status}", name: "${code}", message: "${message}"}
    codes:
      invalid: validation_error
      unauthorised: missing_api_key
      unrouted: not_found
      not_found: not_found
      mismatch: invalid_idempotent_request
      in_flight: concurrent_idempotent_requests
      declined: validation_error
      throttled: rate_limit_exceeded
      unavailable: service_unavailable
      server_error: internal_server_error
  key: {header: Idempotency-Key, max_length: 256, methods: [POST]}
  scope: endpoint
  retention: 24h
  stores: [successes]
  mismatch: 409
  in_flight: 409
  decline: 403
  throttle: {status: 429, headers: {Retry-After: 1, RateLimit-Limit: 2, RateLimit-Remaining: 0, RateLimit-Reset: 1}}
  routes:
    - <<: &send
        effect: mail
        role: notice
        matters: [to, cc, bcc, from, reply_to, attachments, template.id]
        notes: [tags, headers]
        required: [to, from|template, subject|template, html|text|template]
        convert: {to: list, cc: list, bcc: list, reply_to: list}
        set: {created_at: "${now.rfc3339}"}
        shared: [from]
        status: 200
      create: POST /emails
      respond: {id: "${id}"}
    - <<: &batch {<<: *send, create: POST /emails/batch, each: ., item: {id: "${id}"}, respond: {data: "${items}"}}
      when: {header.X-Batch-Validation: ^permissive$}
      respond: {data: "${items}", errors: "${errors}"}
    - *batch
    - list: GET /emails
      effect: mail
      order: newest
      page_size: 100
      paging: &paging {size: limit, default: 20, after: after, before: before}
      filters: {}
      item: &listed
        id: "${id}"
        from: "${from}"
        to: "${to}"
        cc: "${cc}"
        bcc: "${bcc}"
        reply_to: "${reply_to}"
        subject: "${subject}"
        created_at: "${created_at}"
        scheduled_at: "${scheduled_at}"
        last_event: delivered
      respond: &page {object: list, has_more: "${has_more}", data: "${items}"}
    - get: GET /emails/{id}
      effect: mail
      respond: {<<: *listed, object: email, html: "${html}", text: "${text}", tags: "${tags?}"}
native:
  create: {status: 200, set: {object: "${route.kind}", created_at: "${now.rfc3339}"}}
  delete: {respond: {object: "${route.kind}", id: "${id}", deleted: true}}
  list: {order: newest, page_size: 100, paging: *paging, respond: *page}
documented:
  https://resend.com/docs/dashboard/emails/idempotency-keys: [key, missing, length, retention, replay]
  https://github.com/resend/resend-go: [throttle]
assumed:
  - One mail is one effect, however many recipients it has. Every mail is `delivered` at once, and no webhook is sent.
  - "A batch fails in part only with `X-Batch-Validation: permissive`. It then lists the mail under `errors`, and its key stores that answer."
  - The names of errors, and the 400 for every invalid request, are assumed.
  - The list shows neither bodies nor tags, and refuses every filter.
