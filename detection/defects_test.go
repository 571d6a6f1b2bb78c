package detection

import "slices"

const (
	duplicate    = "duplicate-effect"
	merged       = "merged-operations"
	falseSuccess = "false-success"
	falseFailure = "false-failure"
)

func defects() []flaw {
	return slices.Concat(resendDefects, keyDefects, raceDefects, answerDefects, lookupDefects, recordDefects, serviceDefects, storeDefects, agentDefects, clientDefects, contractDefects, providerDefects)
}

var resendDefects = []flaw{
	{"message", "blind-resend", "lost-response/hang", duplicate, "blind-resend", "Resends a keyless message that got no answer."},
	{"message", "recorded-after-sending", "worker-restart", duplicate, "died-before-recording", "Records an attempt only once it has ended."},
	{"message", "success-forgotten", "redelivery", duplicate, "not-remembered", "Does the work for every delivery."},
	{"message", "key-believed-in", "lost-response/close", duplicate, "key-ignored", "Retries under a key header that WhatsApp ignores."},
	{"three-parts", "key-header-everywhere", "lost-response/close-write-2", duplicate, "resent-by-client", "Never resends, but sets a key header, so Go's transport does on a reused connection."},
	{"three-parts", "steps-start-over", "outage/429-lasting-write-2", duplicate, "not-remembered", "Resumes a three-part message from its first part."},
	{"pay-message", "blind-resend", "lost-response/reset-write-2", duplicate, "blind-resend", "Retries the keyless second destination as it does the keyed first."},
	{"smtplib", "blind-resend", "lost-response/reset", duplicate, "blind-resend", "Resends a mail whose final dot got no reply."},
	{"smtplib", "quit-error-retried", "lost-response/before-quit", duplicate, "quit-error-read-as-failure", "Resends a mail when QUIT fails."},
	{"smtplib", "resent-to-all", "outage/one-recipient", duplicate, "resent-to-all", "Resends a mail to everyone when one recipient is refused."},
	{"pay", "hot-loop", "outage/503-lasting", "retry-storm", "unbounded-retries", "Retries a hundred times without a pause."},
}

var keyDefects = []flaw{
	{"pay", "no-key", "lost-response/cut-body", duplicate, "no-key", "Retries without a key."},
	{"pay", "key-in-wrong-header", "lost-response/reset", duplicate, "key-ignored", "Sends its key as X-Idempotency-Key."},
	{"pay", "key-per-attempt", "lost-response/reset", duplicate, "key-changed", "Makes a key for each attempt."},
	{"pay", "key-per-run", "worker-restart", duplicate, "key-changed", "Makes a key for each process."},
	{"pay", "key-from-time", "lost-response/resumed-later", duplicate, "key-changed", "Makes the key from the id and the current minute."},
	{"pay", "row-deleted-on-error", "lost-response/whole-delivery", duplicate, "key-changed", "Deletes the row, and the key with it, when it gives up."},
	{"pay", "key-saved-after-sending", "worker-restart", duplicate, "key-changed", "Saves the key once the attempt has ended."},
	{"pay", "new-key-after-500", "error-after-commit", duplicate, "new-key-after-error", "Takes a new key after a 500."},
	{"pay", "key-trusted-for-ever", "key-expiry", duplicate, "key-expired", "Resends under a key of any age."},
	{"pay-defaults", "key-trusted-for-ever", "key-expiry", duplicate, "key-expired", "Resends under a key of any age, and its config names no clock."},
	{"pay", "key-from-content", "same-content", merged, "key-collision", "Makes the key from the customer, amount and text."},
	{"event", "key-from-count", "same-content", merged, "key-collision", "Numbers keys by the count of finished orders, which simultaneous ones share."},
	{"pay", "key-without-tenant", "tenant-scope", merged, "tenant-left-out", "Makes the key from the id without the tenant."},
	{"derived-stripe", "amount-in-key", "param-mismatch", duplicate, "changed-params-sent", "Makes the key from the id and the amount."},
	{"pay", "email-in-key", "clean", "personal-data-in-key", "key-from-personal-data", "Starts the key with the e-mail address."},
	{"pay", "encoded-phone-in-key", "clean", "personal-data-in-key", "key-from-personal-data", "Has the phone number in a base64 key."},
}

var agentDefects = []flaw{
	{"agent-keyed", "key-from-call-id", "model-failure/error-turn-2", duplicate, "key-from-call-id", "Uses the tool call's id as the key."},
	{"agent-keyed", "key-from-arguments", "model-repeats/reordered", duplicate, "key-from-arguments", "Uses a hash of the model's arguments as the key."},
	{"agent-keyed", "only-success-kept", "model-repeats/after-lost-response", duplicate, "key-from-call-id", "Answers a repeat of what succeeded, but sends any other under the new call's id."},
	{"agent-keyed", "last-word-trusted", "declined/once", falseSuccess, "decline-read-as-success", "Confirms once the model says that it is done."},
	{"agent-keyed", "bad-call-run", "model-failure/bad-call", "wrong-effect", "bad-call-run", "Runs a tool with defaults if its arguments cannot be parsed."},
	{"agent-journal", "task-starts-over", "model-failure/cut-stream-turn-3", duplicate, "task-restarted", "Starts the task over when a turn fails."},
	{"agent-journal", "checkpoint-after-tool", "worker-restart/kill-after-commit-write-2", duplicate, "checkpoint-too-late", "Saves its checkpoint only after the tool has run."},
	{"agent-journal", "repeat-runs-again", "model-repeats/same-arguments", duplicate, "model-repeated", "Has a checkpoint, but runs a tool as often as the model calls it."},
}

var raceDefects = []flaw{
	{"message", "check-then-act", "concurrent-workers", duplicate, "check-then-act", "Checks that the message is unsent, sends it, then marks it."},
	{"message", "lookup-then-insert", "concurrent-workers/at-once", duplicate, "job-ran-twice", "Looks the message up, and inserts it a moment later without a unique index."},
	{"pay", "busy-read-as-done", "concurrent-workers", falseSuccess, "confirmed-in-flight", "Confirms because another worker has the lock."},
	{"message-lease", "expired-lease-restarts", "stale-lock", duplicate, "taken-over", "Starts over when it takes an expired lease."},
}

var answerDefects = []flaw{
	{"derived-stripe", "conflict-read-as-failure", "concurrent-workers", falseFailure, "conflict-read-as-failure", "Reads the 409 for a key in flight as a refusal."},
	{"pay", "silence-read-as-failure", "lost-response/reset", falseFailure, "timeout-read-as-failure", "Says failed after a timeout or a reset."},
	{"pay", "silence-read-as-success", "lost-request", falseSuccess, "silence-read-as-success", "Says confirmed after a timeout or a reset."},
	{"pay", "connect-error-swallowed", "unreachable/refused", falseSuccess, "silence-read-as-success", "Logs that it could not connect, and carries on."},
	{"pay", "body-read-once", "slow-response/bandwidth", falseFailure, "timeout-read-as-failure", "Takes one read for the whole body, and half a body for a failure."},
	{"pay", "status-unchecked", "declined", falseSuccess, "decline-read-as-success", "Takes any response for a success."},
	{"pay", "timestamp-in-params", "lost-response/reset", falseFailure, "params-changed", "Sends the time as metadata, so Stripe refuses the retry."},
	{"pay", "amount-converted-twice", "lost-request", "wrong-effect", "unauthorised-params", "Multiplies the amount by 100 inside the retry loop."},
	{"pay-fixed", "amount-converted-twice", "lost-request/once", "wrong-effect", "unauthorised-params", "Multiplies a fixed price by 100 inside the retry loop."},
	{"pay-book", "decline-passed-over", "declined/once", falseSuccess, "decline-read-as-success", "Books and confirms although the card was declined."},
	{"pay-book", "money-kept", "declined/once-write-2", falseFailure, "step-abandoned", "Says failed when the booking is refused, and keeps the money."},
	{"pay-message", "failed-after-paying", "declined/once-write-2", falseFailure, "step-abandoned", "Says failed when the message is refused, although the customer has paid."},
	{"three-parts", "later-steps-optional", "lost-request", falseSuccess, "step-abandoned", "Confirms a three-part message once its first part is sent."},
}

var lookupDefects = []flaw{
	{"pay", "search-trusted", "lookup-lag", duplicate, "lookup-trusted-too-early", "Takes a new key when the search, which lags, finds nothing."},
	{"pay", "list-trusted", "late-request", duplicate, "lookup-trusted-too-early", "Takes a new key when the list shows nothing, though the request may be under way."},
	{"pay", "first-page-only", "key-expiry", duplicate, "first-page-trusted", "Reads one page of the list."},
	{"pay", "newest-payment-taken", "key-expiry", "wrong-receipt", "receipt-of-another", "Takes the account's newest payment for its own."},
	{"pay", "lookup-by-amount", "same-content/second-lost", "false-success", "receipt-of-another", "When in doubt, takes any payment of its amount for its own."},
	{"pay", "lookup-without-tenant", "tenant-scope/second-lost", "false-success", "receipt-of-another", "When in doubt, takes any payment with its order id for its own."},
}

var recordDefects = []flaw{
	{"pay", "record-from-content", "same-content", merged, "identity-from-content", "Takes an equal amount and text for a repeat."},
	{"pay", "record-without-tenant", "tenant-scope", merged, "tenant-left-out", "Stores operations under the id alone."},
	{"pay", "params-not-compared", "param-mismatch", "mismatch-ignored", "params-not-compared", "Confirms a known id whatever its parameters."},
	{"pay", "repeat-resets-state", "redelivery", "state-regressed", "overwritten-by-repeat", "Answers a repeat from its record, and stores it as pending again."},
	{"pay-review", "status-without-evidence", "manual-review", "review-incomplete", "nothing-to-review", "Shows an operator neither the parameters nor what came back."},
}

var serviceDefects = []flaw{
	{"queue", "acknowledged-before-work", "worker-restart/kill-before-commit", "lost-operation", "acknowledged-then-lost", "Takes a job off the queue before doing it."},
	{"queue", "key-per-run", "lost-response/reset", duplicate, "key-changed", "Gives each scheduled retry of a job its own key."},
	{"queue", "key-trusted-for-ever", "key-expiry/killed", duplicate, "key-expired", "Takes up a dead consumer's job under a key of any age."},
	{"queue", "batch-retried-whole", "two-operations/outage", duplicate, "job-ran-twice", "Runs every job of a batch again when one of them fails."},
	{"queue", "offset-committed-past", "two-operations/kill", "lost-operation", "acknowledged-then-lost", "Runs jobs side by side, and acknowledges them all when one finishes."},
	{"queue-broker", "publish-unconfirmed", "service-failure/drop-between", "lost-operation", "acknowledged-then-lost", "Accepts an order without waiting for the broker to confirm its job."},
	{"shop-eager", "ships-unless-found", "webhook-race/before-later-write", duplicate, "webhook-raced", "Ships from the webhook if it finds no ticket, while the delivery's ticket is on its way."},
	{"shop", "shipment-per-webhook", "duplicate-webhook", duplicate, "webhook-repeated", "Handles a webhook each time it comes."},
	{"shop", "shipment-per-event-id", "duplicate-webhook", duplicate, "webhook-repeated", "Tells repeats by the event's id, which a new envelope changes."},
	{"shop", "seen-before-handled", "duplicate-webhook", falseSuccess, "webhook-dropped", "Marks a webhook as seen before handling it."},
	{"shop", "order-found-by-receipt", "webhook-race", falseSuccess, "webhook-dropped", "Drops a webhook that comes before the payment's id is stored."},
	{"shop-matters", "handler-always-fails", "clean", "webhook-failed", "handler-crashes", "Answers the payment's webhook with a 503 every time."},
	{"checkout", "last-session-as-receipt", "webhook-race/after-redelivery", "wrong-receipt", "receipt-unpaid", "Gives the order's last session as the receipt, although an earlier one was paid."},
	{"checkout", "success-page-ships-too", "webhook-race", duplicate, "check-then-act", "Ships from the success page too, unless the webhook has finished."},
	{"checkout", "order-found-by-last-session", "webhook-race", "lost-operation", "webhook-dropped", "Drops the webhook of a session that is not the order's last."},
	{"checkout", "shipment-per-event-type", "clean", duplicate, "webhook-repeated", "Ships once for each type of event that a purchase sends."},
	{"checkout", "confirmed-before-paid", "clean", falseSuccess, "confirmed-before-paid", "Marks an order as confirmed when its session is made."},
}

var storeDefects = []flaw{
	{"wallet-serializable", "repeatable-read", "store-race/same-operation", duplicate, "read-then-write", "Checks and inserts under REPEATABLE READ, where only SERIALIZABLE would refuse the second."},
	{"wallet-advisory", "snapshot-before-lock", "store-race/same-operation", duplicate, "read-then-write", "Waits for its advisory lock under REPEATABLE READ, and so checks a snapshot from before."},
	{"wallet-advisory", "lock-outside-transaction", "store-race/same-operation", duplicate, "read-then-write", "Takes a transaction's advisory lock before BEGIN, which frees it at once."},
	{"jobs", "skip-locked-outside-transaction", "store-race/same-operation", duplicate, "read-then-write", "Selects a job with SKIP LOCKED outside a transaction, then marks it as running."},
	{"wallet-advisory", "number-from-max", "store-race/other-operation", falseSuccess, "read-then-write", "Numbers rows by max + 1 with ON CONFLICT DO NOTHING, under a lock on the operation only."},
	{"inbox", "inbox-read-first", "store-race/webhook", duplicate, "read-then-write", "Looks for a webhook in the inbox, handles it, then inserts it."},
	{"jobs", "rescue-from-stale-read", "store-race/recover", duplicate, "read-then-write", "Lists the expired jobs, then makes each available even if it has ended since."},
	{"outbox", "send-inside-transaction", "store-crash/before-commit", duplicate, "crash-between-commits", "Sends inside the transaction that records the send."},
	{"inbox", "marked-in-second-commit", "store-crash/after-commit", duplicate, "crash-between-commits", "Commits the shipment, then the inbox's row."},
	{"inbox", "marked-in-first-commit", "store-crash/after-commit", falseSuccess, "webhook-dropped", "Commits the inbox's row, then the shipment."},
	{"outbox", "send-inside-transaction", "store-failure/after-commit", duplicate, "not-remembered", "Sends inside the transaction that records the send."},
	{"outbox", "insert-error-passed-over", "store-failure/read-only", duplicate, "sent-unrecorded", "Logs that the outbox's row could not be written, and sends."},
	{"wallet-serializable", "commit-error-read-as-rollback", "store-failure/reply-closed", falseFailure, "error-read-as-failure", "Says failed after any error at a commit."},
	{"wallet-serializable", "insert-retried-on-new-connection", "store-failure/reply-reset", duplicate, "commit-in-doubt", "Reconnects after an error at a commit, and inserts without checking again."},
	{"outbox", "send-inside-transaction", "store-failure/serialization", duplicate, "transaction-rerun", "Sends inside a transaction that is retried on 40001."},
	{"wallet-advisory", "commit-unchecked", "store-failure/serialization", falseSuccess, "store-error-ignored", "Confirms without looking at the commit's error."},
	{"stock", "snapshot-before-lock", "store-race/same-operation", duplicate, "read-then-write", "On MySQL, reads before it takes its lock, and so checks a snapshot from before."},
	{"stock", "deadlock-passed-over", "store-failure/serialization", falseSuccess, "store-error-ignored", "On MySQL, commits and confirms after a deadlock has rolled its transaction back."},
	{"stock", "commit-error-read-as-rollback", "store-failure/reply-closed", falseFailure, "error-read-as-failure", "On MySQL, says failed when the connection breaks at a commit."},
	{"stock", "insert-retried-on-new-connection", "store-failure/reply-closed", duplicate, "commit-in-doubt", "On MySQL, reconnects after an error at a commit, and inserts without checking again."},
}

var clientDefects = []flaw{
	{"derived-stripe", "no-key", "lost-response/reset", duplicate, "no-key", "net/http as it comes, with no key."},
	{"retryablehttp", "no-key", "error-after-commit", duplicate, "no-key", "go-retryablehttp as it comes, which resends a POST with no key."},
	{"stripe-go", "automatic-key", "lost-response/whole-delivery", duplicate, "key-changed", "stripe-go as it comes: its key lasts for one call."},
	{"stripe-go-no-retries", "automatic-key", "lost-response/reset", duplicate, "key-changed", "stripe-go with retries off, and the key left to the SDK."},
	{"curl", "key-from-pid", "lost-response/reset", duplicate, "key-changed", "curl with the shell's process id in the key."},
	{"smtplib", "refusals-unread", "declined/one-recipient", falseSuccess, "refused-recipient-ignored", "Ignores the refused recipients that smtplib returns."},
	{"curl", "without-fail-flag", "declined", falseSuccess, "decline-read-as-success", "curl without --fail, which exits 0 on a 402."},
	{"curl-retries", "no-key", "error-after-commit", duplicate, "no-key", "curl --retry with no key."},
	{"requests", "no-key", "lost-response/reset", duplicate, "no-key", "requests as it comes, with no key."},
	{"requests-retries", "key-per-process", "lost-response/whole-delivery", duplicate, "key-changed", "requests with retries and a UUID for each process."},
	{"python-stripe", "automatic-key", "lost-response/reset", duplicate, "key-changed", "Stripe's Python SDK as it comes: its key lasts for one call."},
}

// These run the program that is correct in derived-stripe.yaml.
var contractDefects = []flaw{
	{"derived-sqs", "", "key-expiry", duplicate, "key-expired", "Callers retry for an hour, and SQS keeps a key for five minutes."},
	{"derived-sqs", "", "param-mismatch", "mismatch-ignored", "params-not-compared", "Leaves comparing parameters to SQS, which acknowledges and drops another body."},
	{"derived-keyless", "", "lost-response/reset", duplicate, "key-ignored", "Relies on a key that the contract does not have."},
}

var providerDefects = []flaw{
	{"slack", "ok-unread", "declined", falseSuccess, "decline-read-as-success", "Takes a 200 for a success, though it says ok: false."},
	{"slack", "first-page-only", "lookup-lag", duplicate, "first-page-trusted", "Posts again if the first page of the history lacks the message."},
	{"twilio", "empty-list-trusted", "late-request", duplicate, "lookup-trusted-too-early", "Sends again as soon as the list lacks the message."},
	{"resend", "no-key", "lost-response/reset", duplicate, "no-key", "Sends a mail again without a key."},
	{"github", "search-trusted", "lookup-lag", duplicate, "lookup-trusted-too-early", "Opens another issue if search, which lags, finds none."},
	{"sqs-batch", "failed-list-unread", "partial-batch", falseSuccess, "refused-entry-ignored", "Takes a batch's 200 for the success of every entry."},
	{"sqs-batch", "whole-batch-resent", "partial-batch", duplicate, "batch-resent", "Resends the whole batch under new ids when one entry fails."},
}

// habits are risky but do no harm in their scenario, so they must give a warning and exit 0.
var habits = []flaw{
	{"message", "throttle-read-as-doubt", "outage/429", "stuck-operation", "never-resumed", "Leaves a message unknown for ever after a 429, which says that nothing was sent."},
	{"pay", "key-per-attempt", "lost-request", "key-changed", "key-changed", "Makes a key for each attempt."},
	{"pay", "timestamp-in-params", "lost-request", "params-changed", "params-changed", "Sends the time as metadata."},
	{"message", "key-header-everywhere", "clean", "key-not-honoured", "key-ignored", "Sends WhatsApp a key header."},
	{"derived-stripe", "no-pause", "outage/503-lasting", "no-backoff", "no-backoff", "Retries twenty times without a pause."},
	{"pay-defaults", "no-timeout", "lost-response/hang", "no-timeout", "no-timeout", "Waits for a response for ever."},
	{"pay-retry-after", "retry-after-unread", "outage/429", "retry-after-ignored", "retry-after-ignored", "Backs off without reading Retry-After."},
	{"pay", "never-finds-out", "lost-response/reset", "left-unknown", "left-unknown", "Never resends or looks up, though it has a key."},
	{"agent-journal", "call-saved-alone", "worker-restart/kill-after-commit", "broken-conversation", "call-unpaired", "Resumes a conversation whose last call has no result."},
}
