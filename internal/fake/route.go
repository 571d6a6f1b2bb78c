package fake

import (
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

// providerRoute is one thing that a destination can be asked. It has either write or read.
type providerRoute struct {
	// name is a method and a path, "POST /v1/refunds/{id}", or the name of an action, "SendMessage".
	name string
	// kind is the kind of effect that it makes or reads.
	kind string

	// check validates parameters before the key is taken, so its refusals are never stored.
	check func(*request) *refusal
	// write changes nothing when it refuses.
	write func(*store.Store, *request) (change, *refusal)
	// read changes nothing, and gives the same reply for the same store.
	read func(*store.Store, *request) (reply, *refusal)

	lists       bool // it finds objects without their id
	lags        bool // by the contract's lag
	largestPage int
}

// change is what a write did.
type change struct {
	// effect has no ID if nothing changed. Its Kind is the route's.
	effect history.Effect
	// answer shows the result as it is when called, to the first request or to a repeat.
	answer func(*request) reply
	events []providerEvent
	silent bool // the provider has no event for it
	// object is what a Standard Webhooks event tells of.
	object *store.Object
	// elements are the changes of a batch, which has no effect of its own.
	elements []change
}

// parts has one change for each effect.
func (c change) parts() []change {
	if c.effect.ID == "" {
		return c.elements
	}
	return []change{c}
}

func created(o *store.Object, answer func(*request) reply) change {
	return change{effect: history.Effect{ID: o.ID}, answer: answer, object: o}
}

func updated(o *store.Object, answer func(*request) reply) change {
	return change{effect: history.Effect{ID: o.ID, Parent: o.ID, Update: true}, answer: answer, object: o}
}

// providerEvent is a webhook event before it is signed.
type providerEvent struct {
	ID, Type string
	// body is a snapshot: nothing changes it.
	body fields.Map
}
