contract:
  summary: "Zendesk: support tickets; keys last 2h, search lags"
  hosts: ["*.zendesk.com"]
  key: {header: Idempotency-Key, max_length: 255, methods: [POST]}
  scope: account
  retention: 2h
  stores: [successes]
  replay: {header: X-Idempotency-Lookup, value: hit}
  mismatch: 400
  in_flight: 409
  decline: 422
  lag: 5m
kinds:
  ticket:
    role: record
    matters: &ticket
      [id, ticket.external_id, ticket.status, ticket.priority, ticket.type, ticket.requester, ticket.requester_id, ticket.submitter_id,
       ticket.assignee_id, ticket.assignee_email, ticket.group_id, ticket.organization_id, ticket.brand_id, ticket.ticket_form_id,
       ticket.recipient, ticket.collaborators, ticket.email_ccs, ticket.custom_fields, ticket.comment.public, ticket.comment.uploads]
    notes: &notes
      [ticket.tags, ticket.additional_tags, ticket.remove_tags, ticket.metadata, ticket.via, ticket.safe_update, ticket.updated_stamp]
  ticket_update: {role: notice, matters: *ticket, notes: *notes}
  ticket_deletion: {role: record, undoes: {kind: ticket, whole: true}, matters: [id]}
documented:
  https://developer.zendesk.com/api-reference/ticketing/introduction/#idempotency: [key, missing, retention, replay, marker, mismatch]
assumed:
  - Lists are immediately consistent. Zendesk documents that search can trail by a few minutes.
  - Only creating a ticket takes a key. An update with a comment is an effect every time.
  - It is [documented](https://developer.zendesk.com/documentation/ticketing/managing-tickets/creating-and-updating-tickets) that `safe_update` with a stale `updated_stamp` gets a 409. Here each update moves `updated_at` by at least a second.
  - A write's answer has an `audit`, with its comment and its changes to the subject, status, priority, type, tags and external id.
  - Every path may end in `.json`. Search knows `type:ticket`, `status`, `priority`, `ticket_type`, `external_id`, `requester`, `tags`, `subject`, `description`, `created`, `updated`, custom fields, free text, `none`, a final `*`, `order_by` and `sort`.
  - It is [documented](https://support.zendesk.com/hc/en-us/articles/4408886879258) that `tags:"a b"` needs both tags, and `tags:a tags:b` either. Other repeated fields are assumed to work like the second.
  - Zendesk's other keywords, `OR`, `AND` and `NOT`, an open quote, and times that are relative or not in UTC, get a 400 that names them. Any other word before a colon is searched for as text.
native:
  create: {set: {created_at: &now "${now.rfc3339}", updated_at: *now}, respond: &one {"${route.kind}": "${object}"}}
  update: {set: {updated_at: *now}, respond: *one}
  get: {respond: *one}
  delete: {status: 204}
  list:
    page_size: 100
    paging: {size: per_page, page: page}
    respond: {"${route.collection}": "${items}", count: "${count}", next_page: "${next_url}", previous_page: null}
