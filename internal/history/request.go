package history

import "slices"

// Request is one HTTP request or mail that reached a destination. A write is an attempt.
type Request struct {
	N           int    `json:"n"`
	Worker      string `json:"worker"`
	Destination string `json:"destination"`
	// Role is the name under target.start of the process that sent it. It is empty for an action's command.
	Role string `json:"role,omitempty"`
	// Delivery is the delivery that the worker was busy with, if there was just one.
	Delivery int `json:"delivery,omitempty"`
	// Write is which of the clean run's writes this is an attempt at; 0 if none of them.
	Write int `json:"write,omitempty"`
	// PaysFor is set only on the payer's request: the operation whose reply showed what it paid.
	PaysFor int `json:"pays_for,omitempty"`
	Call
	// Source is the line of the target's own code that sent it, where its runtime can tell.
	Source Source `json:"source,omitzero"`
	// Reused is set when the connection had carried a request before.
	Reused bool `json:"reused,omitempty"`

	Arrived  Moment  `json:"arrived"`
	Answered Moment  `json:"answered,omitzero"`
	Outcome  Outcome `json:"outcome"`
	// Response is what the destination answered, whether or not it got through.
	Response Response `json:"response,omitzero"`
	// Fault is what the harness did to the exchange, as a plan spells it.
	Fault string `json:"fault,omitempty"`
	// Hold is the gate at which it was to be held, as a plan spells it. LongHold is set if its sender may give up there.
	Hold     string `json:"hold,omitempty"`
	LongHold bool   `json:"long_hold,omitempty"`
	// KeyShowsCredential is set when the API key, which is not stored, could be read in the idempotency key.
	KeyShowsCredential bool `json:"key_shows_credential,omitempty"`
	// Lost is set when the sender did not get the whole response.
	Lost bool `json:"lost,omitempty"`
	// InDoubt is set when the answer, or its loss, leaves the sender unable to know whether anything was done.
	InDoubt bool `json:"in_doubt,omitempty"`
	// Refused is set when the sender was told that nothing was done, and that it may try again.
	Refused bool `json:"refused,omitempty"`
	// ReplaysRefusal is set when the answer is a refusal that was stored under the key, whatever its status.
	ReplaysRefusal bool `json:"replays_refusal,omitempty"`
	// DeclinedLater is set when the answer was a success, and only an event tells that the write was declined.
	DeclinedLater bool `json:"declined_later,omitempty"`
	// AwaitsCustomer is set when it was declined, and its answer is an object that the customer can still pay.
	AwaitsCustomer bool `json:"awaits_customer,omitempty"`
	// RefusedEntry is the place in its batch, from 1, of an entry that the answer refuses inside a success.
	RefusedEntry int `json:"refused_entry,omitempty"`
	// Left is when the sender hung up, if it did so while the request was held.
	Left Moment `json:"left,omitzero"`
}

// ByPayer reports whether the harness made the request, as the payer.
func (r *Request) ByPayer() bool { return r.PaysFor != 0 }

// Doubtful reports whether an attempt left its sender unable to know if it had committed.
// One whose sender was cut off does so before it has been answered.
func (r *Request) Doubtful() bool { return r.InDoubt || r.Lost }

// RefusedForGood reports whether the destination declined an attempt, now or as a replay of that refusal. Nil was not.
func (r *Request) RefusedForGood() bool {
	return r != nil && (r.Outcome == Declined || (r.Outcome == Replayed && r.ReplaysRefusal))
}

// PartlyRefused reports whether the sender of a batch was told, inside a success, that one of its entries was not taken.
func (r *Request) PartlyRefused() bool { return r.RefusedEntry > 0 && !r.Doubtful() }

// Succeeded reports whether the sender of an attempt was told that the write is done.
func (r *Request) Succeeded() bool {
	done := r.Outcome == Committed || r.Outcome == Replayed || r.Outcome == Unchanged || r.Outcome == Forwarded
	return done && !r.Doubtful() && !r.RefusedForGood() && !r.PartlyRefused()
}

// Faulted reports whether the harness broke the exchange. A request that is dropped at a gate names no fault.
func (r *Request) Faulted() bool { return r.Fault != "" || r.Outcome == Dropped }

// SameWrite reports whether two requests are attempts at the same write.
func (r *Request) SameWrite(other *Request) bool {
	return r.Destination == other.Destination && r.Route == other.Route && r.Write == other.Write
}

// SentKey returns the idempotency key that the request carried, whether or not the destination read it.
func (r *Request) SentKey() string { return r.Key + r.IgnoredKey }

// Paid reports whether the payer has paid for an operation.
func (h *History) Paid(operation int) bool {
	return slices.ContainsFunc(h.Requests, func(r Request) bool { return r.PaysFor == operation })
}

// Call is a request as a destination understands it.
type Call struct {
	Class Class `json:"class"`
	// Route names the route without the values in it: "POST /v1/payment_intents/{id}/confirm", "SendMessage".
	Route string `json:"route"`
	// Kind is the kind of effect that the route makes or reads.
	Kind   string `json:"kind,omitempty"`
	Method string `json:"method"`
	// URL is the path and query.
	URL    string            `json:"url"`
	Header map[string]string `json:"header,omitempty"`
	Body   string            `json:"body,omitempty"`
	// Key is the idempotency key that the destination goes by.
	Key string `json:"key,omitempty"`
	// Entries counts those of a batch that can fail in part. With KeyPerEntry, Key holds all their keys, with spaces between.
	Entries     int  `json:"entries,omitempty"`
	KeyPerEntry bool `json:"key_per_entry,omitempty"`
	// IgnoredKey is something that looks like an idempotency key, sent where the destination does not read one.
	IgnoredKey string `json:"ignored_key,omitempty"`
	// Params are a write's path, query and body parameters without the key, flattened to dotted names.
	Params map[string]string `json:"params,omitempty"`
	// Turn is set for a request to the model that has one.
	Turn *Turn `json:"turn,omitempty"`
}

// Class sorts requests by what they can do.
type Class string

// The classes of request.
const (
	Write     Class = "write"
	Lookup    Class = "lookup"
	Plain     Class = "call" // is answered and takes faults, but has no effect
	Unrouted  Class = "unrouted"
	Paying    Class = "paying" // the payer's, which takes no faults and is no attempt
	ModelTurn Class = "turn"   // asks the scripted model
)

// Response is a destination's answer.
type Response struct {
	Status int               `json:"status"`
	Header map[string]string `json:"header,omitempty"`
	Body   string            `json:"body,omitempty"`
	// Calls are those that the model made in it.
	Calls []ToolCall `json:"calls,omitempty"`
}

// Outcome is what the destination did with a request.
type Outcome string

// The outcomes of a request.
const (
	Committed   Outcome = "committed"   // made an effect, whatever the response said
	Forwarded   Outcome = "forwarded"   // reached a real server, which may have made an effect
	Unchanged   Outcome = "unchanged"   // succeeded with nothing to change
	Replayed    Outcome = "replayed"    // the key was known; no new effect
	Mismatched  Outcome = "mismatched"  // the key was known with other parameters; no new effect
	Conflicted  Outcome = "conflicted"  // the key was in flight
	Declined    Outcome = "declined"    // refused for good after the key was taken
	Invalid     Outcome = "invalid"     // malformed, unauthorised or unrouted
	Unavailable Outcome = "unavailable" // 503 before the key was read
	Throttled   Outcome = "throttled"   // told to slow down before the key was read
	Dropped     Outcome = "dropped"     // never taken
	Read        Outcome = "read"        // a look-up that saw all there was
	Stale       Outcome = "stale"       // a look-up from which lag hid an effect
)
