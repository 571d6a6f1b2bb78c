contract:
  summary: "Twilio: messages; no keys, and a list that filters by number and date"
  hosts: [api.twilio.com, "api.*.twilio.com"]
  credential: required
  ids: {prefix: SM, digits: 32}
  errors:
    respond: {code: "${code}", message: "${message}", more_info: "https://www.twilio.com/docs/errors/${code}", status: "${status}"}
    codes:
      {invalid: 20001, unauthorised: 20003, unrouted: 20404, not_found: 20404, declined: 21610, throttled: 20429, unavailable: 20503, server_error: 20500}
  decline: 400
  throttle: 429
  routes:
    - get: GET /2010-04-01/Accounts/{AccountSid}/Messages/{Sid}.json
      effect: message
      respond: &message
        sid: "${id}"
        account_sid: "${AccountSid}"
        messaging_service_sid: "${MessagingServiceSid}"
        to: "${To}"
        from: "${From}"
        body: "${Body|}"
        status: delivered
        direction: outbound-api
        date_created: "${date}"
        date_updated: "${date}"
        date_sent: "${date}"
        num_segments: "1"
        num_media: "0"
        price: null
        price_unit: USD
        error_code: null
        error_message: null
        api_version: "2010-04-01"
        uri: "/2010-04-01/Accounts/${AccountSid}/Messages/${id}.json"
        subresource_uris: {media: "/2010-04-01/Accounts/${AccountSid}/Messages/${id}/Media.json"}
    - create: POST /2010-04-01/Accounts/{AccountSid}/Messages.json
      effect: message
      role: notice
      matters: [To, From, MessagingServiceSid, AccountSid, ContentSid, MediaUrl]
      notes: [StatusCallback, ValidityPeriod, Attempt, ProvideFeedback, SmartEncoded, ShortenUrls]
      required: [To, From|MessagingServiceSid, Body|MediaUrl|ContentSid]
      set: {date: "${now.rfc2822}"}
      shared: [AccountSid, From, MessagingServiceSid, date]
      respond: {<<: *message, status: queued, date_sent: null}
    - list: GET /2010-04-01/Accounts/{AccountSid}/Messages.json
      effect: message
      order: newest
      page_size: 1000
      paging: &paging {size: PageSize, default: 50, after: PageToken}
      filters:
        To: To
        From: From
        DateSent: {field: date, is: same_day}
        DateSent>: {field: date, is: at_least}
        DateSent<: {field: date, is: at_most}
        Page: {}
      item: *message
      respond:
        <<: &page
          page: 0
          page_size: "${page_size}"
          uri: "${request.path}"
          first_page_uri: "${request.path}"
          next_page_uri: "${next_path}"
          previous_page_uri: null
        messages: "${items}"
    - call: GET /2010-04-01/Accounts/{Sid}.json
      respond: {sid: "${Sid}", owner_account_sid: "${Sid}", friendly_name: Example, status: active, type: Full}
native:
  create: {set: {sid: "${id}", date_created: "${now.rfc2822}", date_updated: "${now.rfc2822}"}}
  update: {set: {date_updated: "${now.rfc2822}"}}
  delete: {status: 204}
  list: {order: newest, page_size: 1000, paging: *paging, respond: {<<: *page, "${route.kind}s": "${items}"}}
documented:
  https://github.com/twilio/twilio-oai: [key]
  https://www.twilio.com/docs/api/errors/20429: [throttle]
assumed:
  - A message needs `To`, a sender and content. It is `queued` in its answer and `delivered` from then on.
  - A decline is code 21610, for a recipient who has opted out. Every invalid request is code 20001.
  - The list filters on `To`, `From` and `DateSent`, as documented, and refuses any other filter. It never lags, and `page` is always 0.
  - No status callback is sent.
