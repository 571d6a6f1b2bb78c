//go:build detection || soak

package detection

// shape is a correct integration.
type shape struct{ config, what string }

var shapes = []shape{
	{"pay", "Stores a key before sending, and answers busy while another worker has the lock."},
	{"pay-defaults", "The same, with no clock and no timeouts in its config."},
	{"pay-blocking", "Blocks on the lock."},
	{"pay-slow", "Takes over a second to start."},
	{"pay-noisy", "Prints a thousand log lines, JSON among them, around a reply of several lines."},
	{"stateless", "Stores nothing: a derived key and a look-up."},
	{"customer-pay", "Gets or creates the customer, then pays."},
	{"pay-refund", "Pays, then refunds; takes a new key after a definite decline, as all with a store do."},
	{"pay-message", "Writes to two destinations, one of them keyless, and stays open if the message is refused."},
	{"pay-book", "Pays, then books, and refunds before it says failed if the booking is refused."},
	{"pay-fixed", "Charges the same price for every order."},
	{"message", "Never resends a message that is in doubt."},
	{"message-lease", "Takes over an expired lease, but not as proof."},
	{"three-parts", "Sends a three-part message, and resumes where it stopped."},
	{"smtplib", "Mails two recipients over STARTTLS, and resends only to one that was refused for now."},
	{"event", "Sends to SQS, and stops resending before the five minutes are up."},
	{"sqs-batch", "Sends a batch with a key for each entry, and resends only those that failed."},
	{"slack", "Never resends a message that is in doubt, and finds it by its metadata."},
	{"twilio", "Likewise, among the messages to its recipient."},
	{"github", "Likewise an issue, by a marker in its body, on any page of the list."},
	{"resend", "Sends a mail under a derived key."},
	{"queue", "Accepts a job, and schedules its retries."},
	{"queue-broker", "Publishes a job to a broker, and reconnects until that confirms it."},
	{"shop-eager", "Ships from the delivery and from the webhook, under one record."},
	{"shop", "An HTTP service whose webhook handler makes a second write."},
	{"checkout", "Takes payment through Checkout, and ships once from two types of event and its success page."},
	{"outbox", "Commits a row to PostgreSQL before sending."},
	{"inbox", "Commits a webhook's row in the inbox together with its shipment."},
	{"jobs", "Takes a job with SKIP LOCKED, and rescues it after its lease only if it is still running."},
	{"wallet-serializable", "Checks and inserts under SERIALIZABLE, and retries on 40001."},
	{"wallet-advisory", "Checks and inserts under an advisory lock."},
	{"stock", "Checks and inserts under a row lock on MySQL, and retries after a deadlock."},
	{"agent-keyed", "An agent that stores nothing, and makes each tool's key from the operation."},
	{"agent-journal", "An agent that saves its conversation, and records each keyless tool before it runs."},
}

// These have a derived key, no store, and callers that give up after an hour.
var clients = []shape{
	{"derived-stripe", "net/http as it comes."},
	{"retryablehttp-quick", "go-retryablehttp with short waits."},
	{"stripe-go", "stripe-go as it comes, at https://api.stripe.com."},
	{"stripe-go-no-retries", "stripe-go with retries off, at https://api.stripe.com."},
	{"curl", "curl as it comes."},
	{"curl-retries", "curl with --retry and --retry-all-errors."},
	{"requests", "requests as it comes, at https://api.stripe.com."},
	{"requests-retries", "requests with retries on, at https://api.stripe.com."},
	{"python-stripe-retries", "Stripe's Python SDK with retries on, at https://api.stripe.com."},
}
