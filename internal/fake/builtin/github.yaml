contract:
  summary: "GitHub: issues and comments; no keys, throttles with a 403, search lags"
  hosts: [api.github.com]
  optional_prefix: /api/v3
  credential: required
  ids: number
  errors:
    respond: {message: "${message}", documentation_url: "https://docs.github.com/rest", status: "${status}"}
    statuses: {invalid: 422}
  decline:
    status: 422
    respond: {message: Validation Failed, errors: [{code: custom, message: The request was declined.}], documentation_url: "https://docs.github.com/rest"}
  throttle:
    status: 403
    headers: {Retry-After: 1}
    respond:
      message: You have exceeded a secondary rate limit. Wait before you try again.
      documentation_url: "https://docs.github.com/rest/overview/rate-limits-for-the-rest-api#about-secondary-rate-limits"
  routes:
    - create: POST /repos/{owner}/{repo}/issues
      effect: issue
      role: record
      matters: [owner, repo, assignee, assignees, milestone]
      notes: [labels]
      required: [title]
      convert: &objects
        labels: {name: "${value}"}
        assignee: {login: "${value}"}
        assignees: {login: "${value}"}
        milestone: {number: "${value}"}
      set: {state: open, is: issue, author: retrydrill, repository: "${owner}/${repo}", created_at: &now "${now.rfc3339}", updated_at: *now}
      shared: [owner, repo, repository, state, is, author]
      respond: &issue
        id: "${id}"
        number: "${id}"
        node_id: "I_${id}"
        url: "${request.origin}/repos/${owner}/${repo}/issues/${id}"
        comments_url: "${request.origin}/repos/${owner}/${repo}/issues/${id}/comments"
        repository_url: "${request.origin}/repos/${owner}/${repo}"
        html_url: "https://github.com/${owner}/${repo}/issues/${id}"
        title: "${title}"
        body: "${body}"
        state: "${state|open}"
        state_reason: "${state_reason}"
        locked: false
        user: &user {login: retrydrill, id: 1, type: User}
        labels: "${labels|[]}"
        assignee: "${assignee}"
        assignees: "${assignees|[]}"
        milestone: "${milestone}"
        comments: 0
        created_at: "${created_at}"
        updated_at: "${updated_at}"
        closed_at: null
    - update: PATCH /repos/{owner}/{repo}/issues/{issue_number}
      effect: issue_update
      role: record
      matters: [owner, repo, issue_number, state, state_reason, assignee, assignees, milestone]
      notes: [labels]
      object: issue
      convert: *objects
      set: {updated_at: *now}
      respond: *issue
    - {get: "GET /repos/{owner}/{repo}/issues/{issue_number}", effect: issue, respond: *issue}
    - <<: &issues
        <<: &pages
          page_size: 100
          paging: {size: per_page, default: 30, page: page}
          headers: {Link: '<${next_url}>; rel="next"'}
          respond: "${items}"
        list: GET /repos/{owner}/{repo}/issues
        effect: issue
        filters:
          <<: &repository {owner: {field: owner, any_case: true}, repo: {field: repo, any_case: true}}
          state: {field: state, default: open, any: all, accepts: ^(open|closed)$}
          labels: {field: labels.name, is: all_of, any_case: true}
          creator: {field: author, any_case: true}
          assignee: &assignee {field: [assignee.login, assignees.login], any_case: true, none: none, accepts: '^[\w-]+$'}
          since: &since {field: updated_at, is: at_least}
          sort: &sort {accepts: ^(created|updated)$}
          direction: &direction {accepts: ^(asc|desc)$}
        item: *issue
      when: {direction: ^asc$}
    - {<<: *issues, order: newest}
    - <<: *pages
      list: GET /search/issues
      effect: issue
      required: [q]
      lag: 1m
      order: newest
      filters:
        q:
          field: [title, body]
          is: search
          any_case: true
          terms:
            repo: repository
            org: owner
            user: owner
            is: {field: [is, state], accepts: ^(issue|pr|open|closed)$}
            type: is
            state: state
            label: {field: labels.name, accepts: "^[^,]+$"}
            author: {field: author, any: "@me"}
            assignee: *assignee
            created: {field: created_at, is: range}
            updated: {field: updated_at, is: range}
            in: {field: [title, body], is: within}
        sort: *sort
        order: {accepts: ^desc$}
        advanced_search: {}
      item: *issue
      respond: {total_count: "${count}", incomplete_results: false, items: "${items}"}

    - create: POST /repos/{owner}/{repo}/issues/{issue_number}/comments
      effect: comment
      role: notice
      matters: [owner, repo, issue_number]
      required: [body]
      set: {created_at: *now, updated_at: *now}
      shared: [owner, repo, issue_number]
      respond: &comment
        id: "${id}"
        node_id: "IC_${id}"
        url: "${request.origin}/repos/${owner}/${repo}/issues/comments/${id}"
        issue_url: "${request.origin}/repos/${owner}/${repo}/issues/${issue_number}"
        html_url: "https://github.com/${owner}/${repo}/issues/${issue_number}#issuecomment-${id}"
        body: "${body}"
        user: *user
        created_at: "${created_at}"
        updated_at: "${updated_at}"
    - update: PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}
      effect: comment_update
      role: notice
      matters: [owner, repo, comment_id]
      object: comment
      required: [body]
      set: {updated_at: *now}
      respond: *comment
    - delete: DELETE /repos/{owner}/{repo}/issues/comments/{comment_id}
      effect: comment_deletion
      role: record
      undoes: {kind: comment, whole: true}
      matters: [owner, repo, comment_id]
      object: comment
      status: 204
    - {get: "GET /repos/{owner}/{repo}/issues/comments/{comment_id}", effect: comment, respond: *comment}
    - <<: &comments {<<: *pages, effect: comment, filters: {<<: *repository, since: *since, sort: *sort, direction: *direction}, item: *comment}
      list: GET /repos/{owner}/{repo}/issues/{issue_number}/comments
    - {<<: *comments, list: "GET /repos/{owner}/{repo}/issues/comments", when: {sort: ., direction: ^desc$}, order: newest}
    - {<<: *comments, list: "GET /repos/{owner}/{repo}/issues/comments"}

    - {call: GET /user, respond: *user}
    - call: GET /repos/{owner}/{repo}
      respond:
        id: 1
        name: "${repo}"
        full_name: "${owner}/${repo}"
        owner: {login: "${owner}", id: 2, type: Organization}
        url: "${request.origin}/repos/${owner}/${repo}"
        html_url: "https://github.com/${owner}/${repo}"
        private: false
        has_issues: true
        default_branch: main
    - call: GET /rate_limit
      respond: {rate: &rate {limit: 5000, remaining: 5000, used: 0, reset: "${now.unix}"}, resources: {core: *rate, search: *rate, graphql: *rate}}
    - call: POST /app/installations/{installation_id}/access_tokens
      status: 201
      respond: {token: ghs_retrydrill, expires_at: "2099-01-01T00:00:00Z", permissions: {issues: write}}
native:
  create: {set: {created_at: *now, updated_at: *now}}
  update: {set: {updated_at: *now}}
  delete: {status: 204}
  list: {<<: *pages, order: newest}
documented:
  https://docs.github.com/en/rest/using-the-rest-api/troubleshooting-the-rest-api: [decline, throttle]
assumed:
  - "Every repository exists, and the user is `retrydrill`. A path may start with `/api/v3`. No `User-Agent` is needed, and no webhook is sent."
  - "An issue's `number` is its `id`, and its count of `comments` stays 0. Any issue takes comments. To read or change one that the trial did not make, list it under `objects`."
  - "Lists never lag, and are sorted by creation. Issues filter on `state`, `labels`, `creator`, `assignee` and `since`, and comments on `since`. Any other filter is refused."
  - "Search finds words and phrases in the title or the body, also inside a longer word, and never in a comment. It knows `in`, `repo`, `org`, `user`, `is`, `type`, `state`, `label`, `author`, `assignee`, `created` and `updated`, and refuses other syntax."
  - Lists and search take the names of owners, repositories, labels and users in any letter case.
  - "An issue has a `state`. A command that prints GitHub's answer as it is needs `target.claim.states: {open: confirmed}`."
