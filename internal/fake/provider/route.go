package provider

import (
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

// Route is one thing that a destination can be asked. It has either Write or Read.
type Route struct {
	// Name is a method and a path, "POST /v1/refunds/{id}", or the name of an action, "SendMessage".
	Name string
	// Kind is the kind of effect that it makes or reads.
	Kind string
	// OtherKinds are those that its effects, or the payer's after it, may name in place of that.
	OtherKinds []string

	// Check validates parameters before the key is taken, so its refusals are never stored.
	Check func(*Request) *Refusal
	// Write makes no effect when it refuses.
	Write func(*store.Store, *Request) (Change, *Refusal)
	// Decline, if set, leaves behind what the provider keeps of a declined write. It may return nil for the plain refusal.
	Decline func(*store.Store, *Request) *Refusal
	// DeclineLater is set where a write may be answered with a success, and fail all the same. Only its Events tell of that.
	DeclineLater func(*store.Store, *Request) Change
	// Read changes nothing, and gives the same reply for the same store.
	Read func(*store.Store, *Request) (Reply, *Refusal)

	// Entries, if set, counts the entries of a batch whose Write heeds the request's RefusedEntry.
	Entries func(*Request) int
	// Batch is set where each entry has a key of its own. Check and Write are then those of one entry.
	Batch *Batch

	Lists       bool // it finds objects without their id
	Lags        bool // by the contract's lag
	LargestPage int
}

// Batch takes a request apart, and puts its answer together.
type Batch struct {
	Split func(*Request) ([]*Request, *Refusal)
	Join  func(*Request, []Entry) Reply
}

// Entry is what became of one entry of a Batch.
type Entry struct {
	Request *Request
	// Object is what it made, now or under its key before. It is nil if the entry was refused.
	Object *store.Object
}

// EntryRefused is the message for an entry that is refused inside a success.
const EntryRefused = "The entry was not taken. Send it again."

// Change is what a write did.
type Change struct {
	// Effect has no ID if nothing changed. Its Kind is the route's unless it says.
	Effect history.Effect
	// Answer shows the result as it is when called, to the first request or to a repeat.
	Answer func(*Request) Reply
	Events []Event
	Silent bool // the provider has no event for it
	// Object is what a Standard Webhooks event tells of.
	Object *store.Object
	// Elements are the changes of a batch, which has no effect of its own.
	Elements []Change
}

// Parts has one change for each effect.
func (c Change) Parts() []Change {
	if c.Effect.ID == "" {
		return c.Elements
	}
	return []Change{c}
}

// Created is the change that made an object.
func Created(o *store.Object, answer func(*Request) Reply) Change {
	return Change{Effect: history.Effect{ID: o.ID}, Answer: answer, Object: o}
}

// Updated is the change that altered or deleted an object.
func Updated(o *store.Object, answer func(*Request) Reply) Change {
	return Change{Effect: history.Effect{ID: o.ID, Parent: o.ID, Update: true}, Answer: answer, Object: o}
}

// Event is a webhook event before it is signed.
type Event struct {
	ID, Type string
	// Body is a snapshot: nothing changes it.
	Body fields.Map
}
