contract:
  summary: "Slack: messages; no keys, and a refusal comes inside a 200"
  hosts: [slack.com, www.slack.com, hooks.slack.com]
  optional_prefix: /api
  credential: {field: token}
  ids: timestamp
  errors:
    respond: {ok: false, error: "${code}", response_metadata: {messages: ["${message}"]}}
    statuses: {invalid: 200, unauthorised: 200, not_found: 200}
    codes:
      invalid: invalid_arguments
      unauthorised: not_authed
      unrouted: unknown_method
      not_found: message_not_found
      declined: is_archived
      throttled: ratelimited
      unavailable: service_unavailable
      server_error: internal_error
  decline: 200
  server_error: 200
  throttle: {status: 429, headers: {Retry-After: 1}}
  routes:
    - <<: &post
        create: POST /api/chat.postMessage
        effect: message
        role: notice
        matters: [channel, thread_ts, reply_broadcast]
        notes: [metadata, username, icon_emoji, icon_url, unfurl_links, unfurl_media, mrkdwn, parse, link_names]
        required: [channel, text|blocks|attachments|markdown_text]
        convert: &structured {blocks: json, attachments: json, metadata: json}
        shared: [channel, thread_ts, place]
        status: 200
        respond: &posted
          ok: true
          channel: "${channel}"
          ts: "${id}"
          message: &message
            <<: &plain
              type: message
              ts: "${id}"
              user: U0RETRYDRILL
              bot_id: B0RETRYDRILL
              app_id: A0RETRYDRILL
              text: "${text|}"
              blocks: "${blocks?}"
              attachments: "${attachments?}"
              thread_ts: "${thread_ts?}"
            metadata: "${metadata?}"
      when: {reply_broadcast: &on "(?i)^(true|1)$"}
      set: {place: channel}
    - <<: *post
      set: {place: "${thread_ts|channel}"}
    - create: POST /api/chat.postEphemeral
      effect: message
      required: [channel, user, text|blocks|attachments|markdown_text]
      object: ephemeral_message
      matters: [user]
      status: 200
      respond: {ok: true, message_ts: "${id}"}
    - create: POST /services/{team}/{bot}/{secret}
      effect: message
      credential: none
      required: [text|blocks|attachments|payload]
      object: webhook_message
      matters: [team, bot, secret]
      status: 200
      respond: ok
      headers: &text {Content-Type: text/plain}
      decline: {status: 410, respond: channel_is_archived, headers: *text}
      server_error: {status: 500, respond: rollup_error, headers: *text}
    - update: POST /api/chat.update
      effect: message_update
      role: notice
      matters: [channel, ts]
      notes: [metadata, parse, link_names]
      object: message
      by: ts
      idempotent: true
      required: [channel, ts]
      convert: *structured
      respond: {<<: *posted, text: "${text|}"}
    - delete: POST /api/chat.delete
      effect: message_deletion
      role: record
      undoes: {kind: message, whole: true}
      matters: [channel, ts]
      object: message
      by: ts
      required: [channel, ts]
      respond: {ok: true, channel: "${channel}", ts: "${id}"}

    - <<: &history
        list: GET|POST /api/conversations.history
        effect: message
        required: [channel]
        where: {place: ^channel$}
        order: newest
        page_size: 999
        paging: &paging {size: limit, default: 100, after: cursor}
        filters: &filters
          channel: channel
          oldest: {field: id, is: above, inclusive: inclusive}
          latest: {field: id, is: below, inclusive: inclusive, any: "0"}
          inclusive: {}
          include_all_metadata: {}
          team_id: {}
          pretty: {}
        item: *plain
        respond: &page {ok: true, messages: "${items}", has_more: "${has_more}", response_metadata: {next_cursor: "${next|}"}}
      when: {include_all_metadata: *on}
      item: *message
    - *history
    - <<: &replies
        list: GET|POST /api/conversations.replies
        effect: message
        required: [channel, ts]
        page_size: 999
        paging: *paging
        filters: {<<: *filters, ts: [id, thread_ts]}
        item: *plain
        respond: *page
      when: {include_all_metadata: *on}
      item: *message
    - *replies

    - call: GET|POST /api/auth.test
      respond: {ok: true, url: "https://example.slack.com/", team: Example, team_id: T0RETRYDRILL, user: bot, user_id: U0RETRYDRILL, bot_id: B0RETRYDRILL}
    - {call: GET|POST /api/api.test, credential: none, respond: {ok: true}}
    - call: GET|POST /api/chat.getPermalink
      required: [channel, message_ts]
      respond: {ok: true, channel: "${channel}", permalink: "https://example.slack.com/archives/${channel}/p${message_ts}"}
    - call: GET|POST /api/conversations.info
      required: [channel]
      respond: &channel {ok: true, channel: {id: "${channel}", name: "${channel}", is_channel: true, is_member: true, is_archived: false}}
    - {call: POST /api/conversations.join, required: [channel], respond: *channel}
    - {call: POST /api/conversations.open, required: [users], respond: {ok: true, channel: {id: "${users}", is_im: true}}}
    - {call: POST /api/reactions.add, required: [channel, name, timestamp], respond: {ok: true}}
    - {call: GET|POST /api/users.info, required: [user], respond: {ok: true, user: {id: "${user}", name: "${user}", profile: {}}}}
    - call: GET|POST /api/users.lookupByEmail
      required: [email]
      respond: {ok: true, user: {id: "U-${email}", name: "${email}", profile: {email: "${email}"}}}
native:
  create: &one {status: 200, respond: {ok: true, "${route.kind}": "${object}"}}
  update: *one
  get: *one
  delete: {respond: {ok: true}}
  call: {respond: {ok: true}}
  list:
    order: newest
    page_size: 999
    paging: *paging
    respond: {ok: true, "${route.kind}s": "${items}", has_more: "${has_more}", response_metadata: {next_cursor: "${next|}"}}
documented:
  https://github.com/slackapi/slack-api-specs: [key]
  https://github.com/slack-go/slack: [decline, throttle]
  https://github.com/slackapi/node-slack-sdk/issues/1680: [server_error]
assumed:
  - "A message's id is its `ts`. A decline is `is_archived`. An invalid request gets a 200 with `ok: false` too, but an unknown method gets a 404."
  - "An error after the commit is a 200 with `ok: false` and `internal_error`. Treat it as an unknown outcome, and `fatal_error` too, which the fake never sends."
  - The token may be a parameter, and `/api` may be left out of a path. A form may hold `blocks`, `attachments` and `metadata` as JSON.
  - Every channel, thread and user exists, and a channel's id is whatever was sent. Read the history under the name that you posted to.
  - "A history shows `metadata` only with `include_all_metadata`. It leaves out replies, unless they are broadcast, and refuses a parameter that it lacks."
  - An incoming webhook needs no token, answers `ok`, is declined with a 410, and fails with a 500. No history shows its messages.
  - "`chat.update` is an effect only if it changes something. A reaction is no effect. The Events API is not faked."
