// Package history holds the record of one trial. Verdicts and reports are pure functions of it.
//
// The record is a set of tables whose rows carry Moments, which put everything in one order.
// Rows refer to each other by number, counted from 1; 0 means none.
package history

import (
	"maps"
	"time"
)

// History is everything that was observed in a trial, and what is needed to judge it.
type History struct {
	Setting    Setting     `json:"setting"`
	Operations []Operation `json:"operations"`
	Deliveries []Delivery  `json:"deliveries"`
	Requests   []Request   `json:"requests"`
	Effects    []Effect    `json:"effects"`
	Claims     []Claim     `json:"claims"`
	Webhooks   []Webhook   `json:"webhooks,omitempty"`
	Readings   []Reading   `json:"readings,omitempty"`
	Statements []Statement `json:"statements,omitempty"`
	Marks      []Mark      `json:"marks"`
	Clocks     []Clock     `json:"clocks,omitempty"`
}

// SetupWorker stands for the target's setup action, and for whatever that leaves running.
const SetupWorker = "setup"

// PayerWorker stands for the customer whom the harness plays on a provider's payment page.
const PayerWorker = "payer"

// Moment places an event. Seq is unique in a trial and gives the order; the zero Moment is "never".
type Moment struct {
	Seq int `json:"seq"`
	// Ms is real time since the trial began.
	Ms float64 `json:"ms"`
	// Jumped is how many seconds the harness has moved the clocks so far, and aged the destinations' keys.
	Jumped float64 `json:"jumped,omitempty"`
	// Skipped is how many seconds more it has moved the clocks to fire the target's timers. Those age no key.
	Skipped float64 `json:"skipped,omitempty"`
}

// Happened reports whether the event took place.
func (m Moment) Happened() bool { return m.Seq > 0 }

// Before reports whether m took place, and did so before other. An event that never happened is last.
func (m Moment) Before(other Moment) bool {
	return m.Happened() && (!other.Happened() || m.Seq < other.Seq)
}

// Since returns the time from an earlier moment as the target's clock has it: real time, and what the harness has added.
func (m Moment) Since(earlier Moment) time.Duration {
	return time.Duration((m.Ms-earlier.Ms)*float64(time.Millisecond) + (m.Jumped-earlier.Jumped+m.Skipped-earlier.Skipped)*float64(time.Second))
}

// Operation is one authorised business action.
type Operation struct {
	N      int    `json:"n"`
	ID     string `json:"id"`
	Tenant string `json:"tenant"`
	Params Params `json:"params"`
	// Changed is what a delivery with changed parameters carries instead of Params.
	Changed Params `json:"changed,omitzero"`
}

// Params are the generated parameters of an operation.
type Params struct {
	Amount int    `json:"amount"`
	Text   string `json:"text"`
	Name   string `json:"name"`
	Email  string `json:"email"`
	Phone  string `json:"phone"`
}

// Delivery is one handing-over of an operation to a worker. Its reply is the Claim that names it.
type Delivery struct {
	N         int    `json:"n"`
	Operation int    `json:"operation"`
	Worker    string `json:"worker"`
	Changed   bool   `json:"changed,omitempty"`
	// Lost is set when the harness, as the caller, dropped the connection or the reply.
	Lost  bool   `json:"lost,omitempty"`
	Began Moment `json:"began"`
	Ended Moment `json:"ended,omitzero"`
}

// Effect is something that a destination committed, or one of the target's own rows.
type Effect struct {
	N    int    `json:"n"`
	Kind string `json:"kind"`
	ID   string `json:"id"`
	// Aliases are other identifiers that the destination gave out for it, such as a payment's charge.
	Aliases []string `json:"aliases,omitempty"`
	// Parent is the ID of the object that it acts on: a refund's payment, an update's object.
	Parent string `json:"parent,omitempty"`
	// Update is set when it changed or deleted an object instead of creating one.
	Update bool `json:"update,omitempty"`
	// Free is set when it costs nothing, as a Checkout Session does. It counts only where its kind is expected.
	Free bool `json:"free,omitempty"`
	// Unconfirmed is set on an object that is still to be paid, such as an intent or a session. It is paid once a later
	// effect with Confirms has its ID as its own, as its Parent or among its Aliases.
	Unconfirmed bool `json:"unconfirmed,omitempty"`
	Confirms    bool `json:"confirms,omitempty"`
	// Amount is how much money it moved or returned, in the smallest unit, where the destination knows that.
	Amount int64 `json:"amount,omitempty"`
	// Params are set only for one element of a batch: its flattened fields, laid over the request's
	// parameters outside the array. Any other effect has the parameters of its request.
	Params map[string]string `json:"params,omitempty"`
	// Recipient is set only for a copy of a mail.
	Recipient string `json:"recipient,omitempty"`
	Request   int    `json:"request"`
	At        Moment `json:"at"`
	// Operation is set only for an own effect. That has no Request, and At is when a reading first showed it.
	// Gone is when a reading no longer did.
	Operation int    `json:"operation,omitempty"`
	Gone      Moment `json:"gone,omitzero"`
}

// Webhook is one sending of an event to a worker.
type Webhook struct {
	Event  string `json:"event"`
	Type   string `json:"type"`
	Effect int    `json:"effect"`
	Worker string `json:"worker"`
	Sent   Moment `json:"sent"`
	Ended  Moment `json:"ended,omitzero"`
	// Status is the worker's HTTP status, 0 if it gave none.
	Status int `json:"status"`
}

// Request returns the request with that number.
func (h *History) Request(n int) *Request { return &h.Requests[n-1] }

// Delivery returns the delivery with that number.
func (h *History) Delivery(n int) *Delivery { return &h.Deliveries[n-1] }

// Operation returns the operation with that number.
func (h *History) Operation(n int) *Operation { return &h.Operations[n-1] }

// Effect returns the effect with that number.
func (h *History) Effect(n int) *Effect { return &h.Effects[n-1] }

// ParamsOf returns the parameters of an effect: its own in a batch, and otherwise those of its request.
// A copy of a mail has its one recipient in place of them all.
func (h *History) ParamsOf(e *Effect) map[string]string {
	if e.Params != nil {
		return e.Params
	}
	if e.Recipient != "" {
		params := map[string]string{}
		maps.Copy(params, h.Request(e.Request).Params)
		params[RecipientField] = e.Recipient
		return params
	}
	return h.Request(e.Request).Params
}

// EndpointOf returns where an effect was made. That of an own effect has only its kind.
func (h *History) EndpointOf(e *Effect) Endpoint {
	if e.Own() {
		return Endpoint{Kind: e.Kind}
	}
	r := h.Request(e.Request)
	return Endpoint{Destination: r.Destination, Route: r.Route, Kind: e.Kind}
}

// Recipients lists those who got a copy of what a request sent. It is empty unless the request is a mail.
func (h *History) Recipients(r *Request) (recipients []string) {
	for _, e := range h.Effects {
		if e.Request == r.N && e.Recipient != "" {
			recipients = append(recipients, e.Recipient)
		}
	}
	return recipients
}

// RecipientField holds all recipients among the parameters of a message that has several, and the one among a copy's.
const RecipientField = "to"
