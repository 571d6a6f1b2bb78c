contract:
  summary: "Telegram Bot API: messages; no keys, and no way to look a message up"
  hosts: [api.telegram.org]
  credential: {field: token}
  ids: number
  errors:
    respond: {ok: false, error_code: "${status}", description: "${code}: ${message}"}
    statuses: {not_found: 400}
    codes:
      invalid: Bad Request
      unauthorised: Unauthorized
      unrouted: Not Found
      not_found: Bad Request
      declined: Forbidden
      throttled: Too Many Requests
      unavailable: Service Unavailable
      server_error: Internal Server Error
  decline: {status: 403, respond: {ok: false, error_code: 403, description: "Forbidden: bot was blocked by the user"}}
  throttle:
    status: 429
    respond: {ok: false, error_code: 429, description: "Too Many Requests: retry after 1", parameters: {retry_after: 1}}
    headers: {Retry-After: 1}
  routes:
    - &send
      create: GET|POST /bot{token}/sendMessage
      effect: message
      role: notice
      matters: [chat_id, message_thread_id, reply_to_message_id, reply_parameters]
      notes: [parse_mode, disable_notification, disable_web_page_preview, link_preview_options]
      required: [chat_id, text]
      convert: &typed {chat_id: json, message_thread_id: json, latitude: json, longitude: json}
      set: {date: "${now.unix}"}
      status: 200
      respond: &sent
        ok: true
        result: &message
          message_id: "${id}"
          message_thread_id: "${message_thread_id?}"
          from: &bot {id: 1000000001, is_bot: true, first_name: retrydrill, username: retrydrill_bot}
          chat: {id: "${chat_id}", type: private}
          date: "${date}"
          text: "${text?}"
          caption: "${caption?}"
    - <<: *send
      create: GET|POST /bot{token}/sendPhoto
      required: [chat_id, photo]
      respond: {ok: true, result: {<<: *message, photo: [{<<: &file {file_id: "file-${id}", file_unique_id: "unique-${id}"}, width: 1, height: 1}]}}
    - <<: *send
      create: GET|POST /bot{token}/sendDocument
      required: [chat_id, document]
      respond: {ok: true, result: {<<: *message, document: *file}}
    - <<: *send
      create: GET|POST /bot{token}/sendVideo
      required: [chat_id, video]
      respond: {ok: true, result: {<<: *message, video: {<<: *file, width: 1, height: 1, duration: 1}}}
    - <<: *send
      create: GET|POST /bot{token}/sendAudio
      required: [chat_id, audio]
      respond: {ok: true, result: {<<: *message, audio: &sound {<<: *file, duration: 1}}}
    - <<: *send
      create: GET|POST /bot{token}/sendVoice
      required: [chat_id, voice]
      respond: {ok: true, result: {<<: *message, voice: *sound}}
    - <<: *send
      create: GET|POST /bot{token}/sendLocation
      required: [chat_id, latitude, longitude]
      matters: [latitude, longitude]
      respond: {ok: true, result: {<<: *message, location: {latitude: "${latitude}", longitude: "${longitude}"}}}
    - &forward
      <<: *send
      create: GET|POST /bot{token}/forwardMessage
      required: [chat_id, from_chat_id, message_id]
      matters: [from_chat_id, message_id]
    - <<: *forward
      create: GET|POST /bot{token}/copyMessage
      respond: {ok: true, result: {message_id: "${id}"}}
    - update: GET|POST /bot{token}/editMessageText
      effect: message_update
      role: notice
      matters: [chat_id, message_id]
      notes: [parse_mode, disable_web_page_preview, link_preview_options]
      object: message
      by: message_id
      idempotent: true
      required: [chat_id, message_id, text]
      convert: *typed
      respond: *sent
    - delete: GET|POST /bot{token}/deleteMessage
      effect: message_deletion
      role: record
      undoes: {kind: message, whole: true}
      matters: [chat_id, message_id]
      object: message
      by: message_id
      required: [chat_id, message_id]
      respond: &done {ok: true, result: true}

    - {call: "GET|POST /bot{token}/getMe", respond: {ok: true, result: *bot}}
    - {call: "GET|POST /bot{token}/getUpdates", respond: {ok: true, result: []}}
    - {call: "GET|POST /bot{token}/sendChatAction", required: [chat_id, action], respond: *done}
    - {call: "GET|POST /bot{token}/answerCallbackQuery", required: [callback_query_id], respond: *done}
    - {call: "GET|POST /bot{token}/setMyCommands", respond: *done}
    - {call: "GET|POST /bot{token}/setWebhook", respond: *done}
    - {call: "GET|POST /bot{token}/deleteWebhook", respond: *done}
native:
  create: &one {status: 200, respond: {ok: true, result: "${object}"}}
  update: *one
  get: *one
  delete: {respond: *done}
  call: {respond: *done}
  list: {respond: {ok: true, result: "${items}"}}
documented:
  https://core.telegram.org/bots/api: [key]
  https://core.telegram.org/bots/faq: [throttle]
assumed:
  - Any token in the path will do, and it is no part of a message. A method takes GET or POST, and its name must have the letter case shown here.
  - "Every chat exists and is private. Its `id` is whatever was sent, so it is a text for a `chat_id` such as `@news`."
  - "A decline is a 403 for a user who has blocked the bot. Throttling gives the wait in `parameters.retry_after` too."
  - "`editMessageText` is an effect only if it changes something. A repeat succeeds, where Telegram answers 400 because the message is not modified."
  - "Only a message that the trial has sent, or one under `objects`, can be edited or deleted. Any message can be forwarded or copied."
  - "`getUpdates` answers at once and is always empty, and no update is sent to a webhook. `sendMediaGroup` is not faked."
