contract:
  summary: "Discord: messages of bots and webhooks; a bot's `nonce` is a key for a few minutes, with `enforce_nonce`"
  hosts: [discord.com, discordapp.com, canary.discord.com, ptb.discord.com]
  optional_prefix: /api
  credential: required
  ids: snowflake
  errors:
    respond: {message: "${message}", code: "${code}"}
    codes: {invalid: 50035, unauthorised: 0, unrouted: 0, not_found: 10008, declined: 50013, throttled: 0, unavailable: 0, server_error: 0}
  key: {field: nonce, max_length: 25, methods: [POST]}
  scope: account
  retention: 2m
  stores: successes
  mismatch: replay
  in_flight: replay
  decline: {status: 403, respond: {message: Missing Permissions, code: 50013}}
  throttle:
    status: 429
    respond: {message: You are being rate limited., retry_after: 1, global: false}
    headers: {Retry-After: 1, X-RateLimit-Limit: 5, X-RateLimit-Remaining: 0, X-RateLimit-Reset-After: 1, X-RateLimit-Scope: user, Via: 1.1 google}
  routes:
    - <<: &post
        create: POST /api/v{version}/channels/{channel_id}/messages
        effect: message
        role: notice
        matters: [channel_id, message_reference.message_id]
        notes: [version, nonce, enforce_nonce, tts, flags]
        required: [content|embeds|components|sticker_ids|poll|payload_json]
        set: &sent {timestamp: "${now.rfc3339}"}
        shared: [channel_id]
        status: 200
        respond: &posted
          <<: &message
            id: "${id}"
            type: 0
            channel_id: "${channel_id}"
            author: &bot {id: "100000000000000001", username: retrydrill, discriminator: "0", global_name: null, avatar: null, bot: true}
            content: "${content|}"
            embeds: "${embeds|[]}"
            components: "${components|[]}"
            message_reference: "${message_reference?}"
            timestamp: "${timestamp}"
            edited_timestamp: null
            tts: "${tts|false}"
            flags: "${flags|0}"
            pinned: false
            mention_everyone: false
            mentions: []
            mention_roles: []
            attachments: []
          nonce: "${nonce?}"
      when: &enforced {enforce_nonce: &on "(?i)^(true|1)$"}
    - {<<: *post, key: none}
    - {<<: *post, create: "POST /api/channels/{channel_id}/messages", when: *enforced}
    - {<<: *post, create: "POST /api/channels/{channel_id}/messages", key: none}
    - update: PATCH /api/v{version}/channels/{channel_id}/messages/{message_id}
      effect: message_update
      role: notice
      matters: [channel_id, message_id]
      notes: [version, flags]
      object: message
      key: none
      respond: *message
    - delete: DELETE /api/v{version}/channels/{channel_id}/messages/{message_id}
      effect: message_deletion
      role: record
      undoes: {kind: message, whole: true}
      matters: [channel_id, message_id]
      notes: [version]
      object: message
      key: none
      status: 204
    - {get: "GET /api/v{version}/channels/{channel_id}/messages/{message_id}", effect: message, respond: *message}
    - list: GET /api/v{version}/channels/{channel_id}/messages
      effect: message
      order: newest
      page_size: 100
      paging: &paging {size: limit, default: 50, after: before, before: after}
      filters: {version: {}}
      item: *message
      respond: "${items}"

    - <<: &hook
        create: POST /api/webhooks/{webhook_id}/{webhook_token}
        effect: message
        object: webhook_message
        matters: [webhook_id, webhook_token, thread_id]
        notes: [wait, username, avatar_url]
        credential: none
        key: none
        required: [content|embeds|components|poll|payload_json]
        set: *sent
        status: 204
        decline: {status: 404, respond: {message: Unknown Webhook, code: 10015}}
      when: &waits {wait: *on}
      status: 200
      respond: &hooked {<<: *message, channel_id: "${webhook_id}", webhook_id: "${webhook_id}"}
    - *hook
    - {<<: *hook, create: &versioned "POST /api/v{version}/webhooks/{webhook_id}/{webhook_token}", when: *waits, status: 200, respond: *hooked}
    - {<<: *hook, create: *versioned}

    - {call: "GET /api/v{version}/users/@me", respond: *bot}
    - call: GET /api/v{version}/channels/{channel_id}
      respond: {id: "${channel_id}", type: 0, guild_id: "100000000000000002", name: general, position: 0, permission_overwrites: []}
    - call: POST /api/v{version}/users/@me/channels
      required: [recipient_id]
      respond: {id: "${recipient_id}", type: 1, recipients: [{id: "${recipient_id}", username: someone, discriminator: "0", avatar: null}]}
    - {call: "POST /api/v{version}/channels/{channel_id}/typing", status: 204}
native:
  create: {status: 200}
  delete: {status: 204}
  list: {order: newest, page_size: 100, paging: *paging, respond: "${items}"}
documented:
  https://discord.com/developers/docs/resources/message#create-message: [key, missing, length, scope, mismatch]
  https://discord.com/developers/docs/topics/rate-limits: [throttle]
assumed:
  - "A `nonce` is a key only beside `enforce_nonce: true`, and only then is its length checked. A webhook has no key."
  - Discord keeps a nonce for a few minutes, and does not say how many. The fake takes 2 minutes, so that no target relies on more.
  - Every channel, user and webhook exists, and all requests come from one bot. A direct message's channel has the id of its recipient.
  - A decline is a 403 with code 50013, for a missing permission. On a webhook it is a 404 with code 10015. Every invalid request is code 50035.
  - "A webhook needs no `Authorization` header. It answers 204, or 200 with the message under `wait=true`. No list shows its messages."
  - "A list shows no `nonce`. Its `before` and `after` must be ids of messages in that channel, and it refuses `around`."
  - "Any API version will do, and a request that sends a message may leave it out. `/api` may be left out too."
  - "A `payload_json` is taken as one text, so a `nonce` inside it is no key. The Gateway is not faked."
