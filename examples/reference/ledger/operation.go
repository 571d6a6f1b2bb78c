// Package ledger carries out business actions at a remote destination, at most once each, and
// never says more about their outcome than it knows.
//
// Three habits do the work. The operation and each attempt are stored before anything is sent.
// Only the destination's own word ends doubt about an attempt: a timeout, a crash or an expired
// lease does not. And while there is doubt, nothing is sent unless a repeat is known to be harmless.
package ledger

import (
	"bytes"
	"encoding/json"
	"slices"
	"time"
)

// Operation is one business action that a tenant asked for.
type Operation struct {
	Tenant      string          `json:"tenant"`
	ID          string          `json:"id"`
	Action      string          `json:"action"`
	Destination string          `json:"destination"`
	Params      json.RawMessage `json:"params"`
	Version     int             `json:"params_version"`
	// Key names the operation at the destination. It is random, so it reveals nothing and
	// collides with nothing, and it never changes.
	Key string `json:"key"`

	State   State     `json:"state"`
	Receipt string    `json:"receipt,omitempty"`
	Created time.Time `json:"created"`
	// Due is the earliest time for the next attempt: the end of a lease, or of a backoff.
	Due      time.Time  `json:"due"`
	Attempts []Attempt  `json:"attempts"`
	Evidence []Evidence `json:"evidence"`
}

// State is how far an operation has come.
type State string

// The states of an operation.
const (
	Pending   State = "pending"   // nothing has happened yet, and that is certain
	Running   State = "running"   // a worker has claimed an attempt
	Confirmed State = "confirmed" // it happened, and the receipt is stored
	Failed    State = "failed"    // it did not happen and will not
	Unknown   State = "unknown"   // it may have happened
)

// Attempt is one request to the destination.
type Attempt struct {
	N       int       `json:"n"`
	Started time.Time `json:"started"`
	Outcome Outcome   `json:"outcome"`
	Detail  string    `json:"detail,omitempty"`
}

// Evidence is something learnt about an operation, and when it was last seen to be so.
type Evidence struct {
	At   time.Time `json:"at"`
	Text string    `json:"text"`
}

// maxEvidence keeps an operation that stays unknown for months from growing without bound.
const maxEvidence = 50

// Settled reports whether the outcome is known.
func (op *Operation) Settled() bool { return op.State == Confirmed || op.State == Failed }

func (op *Operation) asksTheSame(other *Operation) bool {
	return op.Action == other.Action && op.Destination == other.Destination && bytes.Equal(op.Params, other.Params)
}

// doubt returns the start of the first attempt that may have taken effect, or may yet.
func (op *Operation) doubt() (since time.Time, ok bool) {
	for _, a := range op.Attempts {
		if a.Outcome == Sending || a.Outcome == Unclear {
			return a.Started, true
		}
	}
	return time.Time{}, false
}

// begin adds an attempt, which other workers leave alone for the length of the lease.
func (op *Operation) begin(now time.Time, lease time.Duration) {
	op.Attempts = append(op.Attempts, Attempt{N: len(op.Attempts) + 1, Started: now, Outcome: Sending})
	op.State, op.Due = Running, now.Add(lease)
}

// finish records how attempt n ended. Another worker may have begun a later one meanwhile.
func (op *Operation) finish(now time.Time, n int, result Result, backoff time.Duration) {
	op.Attempts[n-1].Outcome, op.Attempts[n-1].Detail = result.Outcome, result.Detail
	if n == len(op.Attempts) {
		op.Due = now.Add(result.RetryAfter + backoff)
	}
	op.learn(now, "attempt", result)
}

// learn keeps a result as evidence and moves the operation to the state that is now justified.
func (op *Operation) learn(now time.Time, source string, result Result) {
	op.note(now, source+": "+result.Detail)
	if retry := now.Add(result.RetryAfter); result.RetryAfter > 0 && retry.After(op.Due) {
		op.Due = retry
	}

	_, inDoubt := op.doubt()
	switch last := op.lastOutcome(); {
	case op.State == Confirmed && result.Outcome == Declined && result.Receipt != "" && result.Receipt == op.Receipt:
		op.State, op.Receipt = Failed, "" // what was accepted has failed after all
	case op.State == Confirmed:
	case result.Outcome == Done:
		op.State, op.Receipt = Confirmed, result.Receipt
	case op.State == Failed:
	case result.Outcome == Declined:
		op.State = Failed
	case last == Sending && now.Before(op.Due):
		op.State = Running
	case inDoubt:
		op.State = Unknown
	case last == Refused:
		op.State = Failed
	default:
		op.State = Pending
	}
}

func (op *Operation) note(now time.Time, text string) {
	op.Evidence = slices.DeleteFunc(op.Evidence, func(e Evidence) bool { return e.Text == text })
	op.Evidence = append(op.Evidence, Evidence{At: now.UTC(), Text: text})
	op.Evidence = op.Evidence[max(0, len(op.Evidence)-maxEvidence):]
}

func (op *Operation) lastOutcome() Outcome {
	if len(op.Attempts) == 0 {
		return ""
	}
	return op.Attempts[len(op.Attempts)-1].Outcome
}
