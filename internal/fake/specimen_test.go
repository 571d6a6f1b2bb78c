package fake_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/fake/faketest"
)

// specimen is a contract, a write to it, and what its provider is known to do. The numbers are
// written out here, not read from the contract, so that a wrong contract fails.
type specimen struct {
	destination string
	// write has no key if the key is empty.
	write func(key, text string) *http.Request
	// list shows the first page of what write makes.
	list, laggingList func() *http.Request

	success, declined     int
	throttled             int // 0 for a 429
	retryAfter            bool
	invalid, unauthorised int // 0 for a 400 and a 401
	// hasState is set where the provider's own objects have a state.
	hasState bool
	// lagsElsewhere is set where only the look-ups of another kind of object lag.
	lagsElsewhere                bool
	keyless                      bool
	retention                    time.Duration
	maxKey                       int
	mismatch, inFlight           int // 0 if answered as a replay
	storesDeclines, storesErrors bool
	marker                       string
	needsCredential              bool
	// silent is set if the write has no event.
	silent bool
	// keptOfDecline counts the objects that tell of a declined write.
	keptOfDecline int
	// errorShape is in the body of every refusal.
	errorShape string
}

func keyed(endpoint, body string, more ...string) func(key, text string) *http.Request {
	return func(key, text string) *http.Request {
		return faketest.Ask(endpoint, fmt.Sprintf(body, text), append([]string{faketest.KeyHeader, key}, more...)...)
	}
}

func keyedInBody(endpoint, body string, header ...string) func(key, text string) *http.Request {
	return func(key, text string) *http.Request {
		return faketest.Ask(endpoint, fmt.Sprintf(body, key, text), header...)
	}
}

func lookUp(endpoint string, header ...string) func() *http.Request {
	return func() *http.Request { return faketest.Ask(endpoint, "", header...) }
}

const (
	apiVersion  = "2026-05-27.dahlia"
	stripeError = `{"error":{`
	problem     = `"type":"about:blank"`
	day         = 24 * time.Hour
)

// stripeV1 is a further resource of stripe-v1. Query finds it, if it can be searched.
func stripeV1(path, form, query string) specimen {
	s := specimen{
		destination: "stripe-v1", write: keyed("POST /v1/"+path, form+"&metadata[op]=%s"), list: lookUp("GET /v1/" + path + "?limit=100"),
		success: 200, declined: 402, retention: day, maxKey: 255, mismatch: 400, inFlight: 409, storesDeclines: true, storesErrors: true,
		marker: "Idempotent-Replayed: true", needsCredential: true, errorShape: stripeError,
		silent: path == "checkout/sessions", lagsElsewhere: query == "",
	}
	if query != "" {
		s.laggingList = lookUp("GET /v1/" + path + "/search?query=" + query)
	}
	return s
}

var specimens = map[string]specimen{
	"stripe-v1": {
		destination: "stripe-v1",
		write:       keyed("POST /v1/payment_intents", "amount=500&currency=usd&confirm=true&metadata[op]=%s"),
		list:        lookUp("GET /v1/payment_intents?limit=100"), laggingList: lookUp("GET /v1/payment_intents/search?query=currency:'usd'"),
		success: 200, declined: 402, retention: day, maxKey: 255, mismatch: 400, inFlight: 409, storesDeclines: true, storesErrors: true,
		marker: "Idempotent-Replayed: true", needsCredential: true, errorShape: stripeError, keptOfDecline: 2,
	},
	"stripe-v1, a session":      stripeV1("checkout/sessions", "mode=payment&line_items[0][price]=price_1", ""),
	"stripe-v1, a subscription": stripeV1("subscriptions", "customer=cus_1&items[0][price]=price_1&payment_behavior=error_if_incomplete", "status:'active'"),
	"stripe-v1, an invoice":     stripeV1("invoices", "customer=cus_1", "customer:'cus_1'"),
	"stripe-v1, a transfer":     stripeV1("transfers", "amount=5&currency=usd&destination=acct_1", ""),
	"stripe-v1, a product":      stripeV1("products", "name=Tea", "name:'Tea'"),
	"stripe-v2": {
		destination: "stripe-v2",
		write:       keyed("POST /v2/core/accounts", `{"display_name":%q}`, "Stripe-Version", apiVersion),
		list:        lookUp("GET /v2/core/accounts?limit=100", "Stripe-Version", apiVersion),
		laggingList: lookUp("GET /v2/core/accounts", "Stripe-Version", apiVersion),
		success:     200, declined: 400, retention: 30 * day, maxKey: 255, mismatch: 409, inFlight: 409, needsCredential: true, errorShape: stripeError,
	},
	"whatsapp": {
		destination: "whatsapp",
		write:       keyed("POST /v23.0/100/messages", `{"messaging_product":"whatsapp","to":"+15550101","type":"text","text":{"body":%q}}`),
		success:     200, declined: 400, keyless: true, needsCredential: true, errorShape: `"fbtrace_id"`,
	},
	"zendesk": {
		destination: "zendesk",
		write:       keyed("POST /api/v2/tickets.json", `{"ticket":{"comment":{"body":%q}}}`),
		list:        lookUp("GET /api/v2/tickets?page[size]=100"), laggingList: lookUp("GET /api/v2/search.json?query=type:ticket"),
		success: 201, declined: 422, retention: 2 * time.Hour, maxKey: 255, mismatch: 400, inFlight: 409,
		marker: "X-Idempotency-Lookup: hit", needsCredential: true, errorShape: `"description"`, retryAfter: true,
	},
	"sqs-fifo": {
		destination: "sqs-fifo",
		write: keyedInBody("POST /", `{"QueueUrl":"http://q/1/a.fifo","MessageGroupId":"g","MessageDeduplicationId":%q,"MessageBody":%q}`,
			"X-Amz-Target", "AmazonSQS.SendMessage"),
		success: 200, declined: 400, throttled: 403, retention: 5 * time.Minute, maxKey: 128, errorShape: `"__type":"com.amazonaws.sqs#`,
	},
	"sqs-fifo by query": {
		destination: "sqs-fifo",
		write:       keyedInBody("POST /1/a.fifo", "Action=SendMessage&MessageGroupId=g&MessageDeduplicationId=%s&MessageBody=%s"),
		success:     200, declined: 400, throttled: 403, retention: 5 * time.Minute, maxKey: 128, errorShape: "<ErrorResponse><Error><Code>",
	},
	"sqs-fifo in a batch": {
		destination: "sqs-fifo",
		write: keyedInBody("POST /", `{"QueueUrl":"/1/a.fifo","Entries":[{"Id":"1","MessageGroupId":"g","MessageDeduplicationId":%q,"MessageBody":%q}]}`,
			"X-Amz-Target", "AmazonSQS.SendMessageBatch"),
		success: 200, declined: 400, throttled: 403, retention: 5 * time.Minute, maxKey: 128, errorShape: `"__type":"com.amazonaws.sqs#`,
	},
	"ec2": {
		destination: "ec2",
		write:       keyedInBody("POST /", "Action=RunInstances&MinCount=1&MaxCount=1&ClientToken=%s&ImageId=%s"),
		list:        lookUp("GET /?Action=DescribeInstances&MaxResults=1000"), laggingList: lookUp("GET /?Action=DescribeInstances"),
		success: 200, declined: 400, throttled: 503, maxKey: 64, mismatch: 400, errorShape: "<Response><Errors><Error><Code>",
	},
	"ietf": {
		destination: "ietf",
		write:       keyed("POST /orders", `{"item":%q}`),
		success:     201, declined: 402, retention: day, mismatch: 422, inFlight: 409, storesDeclines: true, storesErrors: true, errorShape: problem,
		retryAfter: true,
	},
	"slack": {
		destination: "slack",
		write:       keyed("POST /api/chat.postMessage", `{"channel":"C1","text":%q}`),
		list:        lookUp("GET /api/conversations.history?channel=C1&limit=999"),
		success:     200, declined: 200, invalid: 200, unauthorised: 200, retryAfter: true, keyless: true, needsCredential: true, errorShape: `"ok":false`,
	},
	"twilio": {
		destination: "twilio",
		write:       keyed("POST /2010-04-01/Accounts/AC1/Messages.json", "To=%%2B15550101&From=%%2B15550100&Body=%s"),
		list:        lookUp("GET /2010-04-01/Accounts/AC1/Messages.json?PageSize=1000&From=%2B15550100"),
		success:     201, declined: 400, keyless: true, needsCredential: true, errorShape: `"more_info"`,
	},
	"resend": {
		destination: "resend",
		write:       keyed("POST /emails", `{"from":"shop@example.com","to":"ann@example.com","subject":%q,"text":"Thanks"}`),
		list:        lookUp("GET /emails?limit=100"),
		success:     200, declined: 403, retryAfter: true, retention: day, maxKey: 256, mismatch: 409, inFlight: 409,
		needsCredential: true, errorShape: `"statusCode"`,
	},
	"github": {
		destination: "github",
		write:       keyed("POST /repos/o/r/issues", `{"title":%q}`),
		list:        lookUp("GET /repos/o/r/issues?per_page=100"), laggingList: lookUp("GET /search/issues?q=repo:o/r+is:issue"),
		success: 201, declined: 422, invalid: 422, throttled: 403, retryAfter: true, keyless: true, hasState: true,
		needsCredential: true, errorShape: `"documentation_url"`,
	},
	"github, a comment": {
		destination: "github",
		write:       keyed("POST /repos/o/r/issues/7/comments", `{"body":%q}`),
		list:        lookUp("GET /repos/o/r/issues/7/comments?per_page=100"),
		success:     201, declined: 422, invalid: 422, throttled: 403, retryAfter: true, keyless: true, lagsElsewhere: true,
		needsCredential: true, errorShape: `"documentation_url"`,
	},
	"discord": {
		destination: "discord",
		write:       keyedInBody("POST /api/v10/channels/11/messages", `{"enforce_nonce":true,"nonce":%q,"content":%q}`),
		list:        lookUp("GET /api/v10/channels/11/messages?limit=100"),
		success:     200, declined: 403, retryAfter: true, retention: 2 * time.Minute, maxKey: 25, needsCredential: true, errorShape: `"message"`,
	},
	"telegram": {
		destination: "telegram",
		write:       keyed("POST /bot123:dummy/sendMessage", `{"chat_id":11,"text":%q}`),
		success:     200, declined: 403, retryAfter: true, keyless: true, errorShape: `"error_code"`,
	},
	"own, key in the body": {
		destination: `
key: {field: meta.request, max_length: 40}
retention: 2h
stores: successes
replay: {header: x-cache, value: again}
mismatch: 409
in_flight: 423
decline: 410
routes:
  - {create: POST /v2/bookings, effect: booking, status: 200}
  - {list: GET /v2/bookings, effect: booking, page_size: 20}
  - {list: GET /v2/search, effect: booking, lag: 1m}`,
		write: keyedInBody("POST /v2/bookings", `{"meta":{"request":%q},"guest":%q}`),
		list:  lookUp("GET /v2/bookings"), laggingList: lookUp("GET /v2/search"),
		success: 200, declined: 410, retention: 2 * time.Hour, maxKey: 40, mismatch: 409, inFlight: 423, marker: "X-Cache: again", errorShape: problem,
		retryAfter: true,
	},
	"own, refusals inside a success": {
		destination: `
errors: {respond: {ok: false, error: "${code}", detail: "${message}"}}
decline: {status: 200, respond: {ok: false, error: sold_out}}
mismatch: 200
in_flight: 200
throttle: 200
routes: [{create: POST /notes, effect: note}]`,
		write:   keyed("POST /notes", "text=%s"),
		success: 201, declined: 200, throttled: 200, retention: day, mismatch: 200, inFlight: 200, storesDeclines: true, storesErrors: true,
		errorShape: `"ok":false`,
	},
	"own, keyless": {
		destination: "{key: none, routes: [{create: POST /notes, effect: note}]}",
		write:       keyed("POST /notes", "text=%s"),
		success:     201, declined: 402, keyless: true, errorShape: problem,
		retryAfter: true,
	},
}

// forEach runs a test on a fresh destination for each specimen to which it applies.
func forEach(t *testing.T, applies func(specimen) bool, test func(*testing.T, *faketest.Rig, specimen)) {
	for name, s := range specimens {
		if applies(s) {
			t.Run(name, func(t *testing.T) { test(t, faketest.New(t, s.destination), s) })
		}
	}
}

func always(specimen) bool     { return true }
func withKeys(s specimen) bool { return !s.keyless }

func TestEveryBuiltinHasASpecimen(t *testing.T) {
	if i := slices.IndexFunc(fake.Names(), func(name string) bool { return specimens[name].destination != name }); i >= 0 {
		t.Fatalf("add %s to the specimens, so that the conformance tests run on it", fake.Names()[i])
	}
}
