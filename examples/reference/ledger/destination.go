package ledger

import (
	"context"
	"net/http"
	"strconv"
	"time"
)

// Destination performs one kind of action at one provider.
type Destination interface {
	Contract() Contract
	// Send makes exactly one request, built from the operation's stored parameters and key alone.
	// Retrying is the Runner's job, so the SDK and the HTTP client must not do it too.
	Send(ctx context.Context, op *Operation) Result
	// Find looks for the operation's effect. It may answer Absent only from a read that cannot lag.
	Find(ctx context.Context, op *Operation) Result
}

// Contract is what the Runner needs to know of a destination.
type Contract struct {
	Action string
	Name   string
	// Version must go up whenever Send would turn the same parameters into another request.
	// Operations stored under another version are looked up, but not sent.
	Version int
	// KeyLife is how long the destination is sure to remember a key; zero if it takes none.
	KeyLife time.Duration
}

// Params are the parameters of an action. They are stored, and compared, as JSON.
type Params interface {
	Action() string
	Validate() error
}

// Result is what a request, a look-up or a webhook showed.
type Result struct {
	Outcome    Outcome
	Receipt    string
	Detail     string
	RetryAfter time.Duration
}

// Outcome sorts results by what they prove.
type Outcome string

// The outcomes. Done and Declined speak for the whole operation, the others for one request only.
const (
	Done     Outcome = "done"     // the effect exists
	Declined Outcome = "declined" // refused under this key, so no other attempt can succeed
	Refused  Outcome = "refused"  // this request did nothing, and repeating it would not help
	Deferred Outcome = "deferred" // this request did nothing; a later one may work
	Absent   Outcome = "absent"   // there is no effect yet, though one may be on its way
	Unclear  Outcome = "unclear"  // nothing is proved
	Sending  Outcome = "sending"  // no result was stored: the worker is still waiting, or died
)

// RetryAfter reads the Retry-After header, which holds seconds or a date.
func RetryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(value); err == nil {
		return max(0, time.Until(date))
	}
	return 0
}
