package history

import (
	"fmt"
	"slices"
)

// OwnKind is a kind of effect that the target makes in its own store, with what the clean runs showed of it.
type OwnKind struct {
	Kind string `json:"kind"`
	// AfterWebhook counts the rows that came only after a webhook.
	AfterWebhook int `json:"after_webhook,omitempty"`
	// ListsOthers is set if its action lists rows for another id too, and ListsOtherTenants if for the same id of another tenant.
	ListsOthers       bool `json:"lists_others,omitempty"`
	ListsOtherTenants bool `json:"lists_other_tenants,omitempty"`
}

// Reading is one listing of an operation's own effects of one kind. It is stored if it differs from the one before,
// or if it is the first after a claim.
type Reading struct {
	// Operation is 0 if a clean run asked about one that it never delivered. Stranger then says how that differs.
	Operation int      `json:"operation"`
	Stranger  Stranger `json:"stranger,omitempty"`
	Kind      string   `json:"kind"`
	// Since is when the last reading before it began, stored or not. What is new in this one was made after that.
	Since Moment `json:"since,omitzero"`
	Began Moment `json:"began"`
	Ended Moment `json:"ended"`
	// Count is how many rows there were, up to MaxRows. Rows has the first of them.
	Count int   `json:"count"`
	Rows  []Row `json:"rows,omitempty"`
	// Error says why the reading shows nothing.
	Error string `json:"error,omitempty"`
}

// MaxRows is where a reading stops counting.
const MaxRows = 1000

// Stranger says how an operation that was never delivered differs from the clean run's.
type Stranger string

// The strangers.
const (
	OtherID     Stranger = "other-id"
	OtherTenant Stranger = "other-tenant"
)

// Row is a query's row, a command's line or an array's element.
type Row struct {
	// ID is its id, else its first value, else its text.
	ID   string `json:"id"`
	Text string `json:"text"`
}

// Own reports whether the effect is a row of the target's own, which no request made.
func (e Effect) Own() bool { return e.Operation != 0 }

// Committed returns the effects that the destinations committed.
func (h *History) Committed() []*Effect {
	var committed []*Effect
	for i := range h.Effects {
		if !h.Effects[i].Own() {
			committed = append(committed, &h.Effects[i])
		}
	}
	return committed
}

// Presumed returns a stand-in for the effect of each write that a real server answered with a success.
// These are not among the Effects, and are never counted.
func (h *History) Presumed() (presumed []*Effect) {
	for _, r := range h.Requests {
		if r.Outcome == Forwarded && r.Succeeded() {
			presumed = append(presumed, &Effect{Kind: r.Kind, Request: r.N, At: r.Answered})
		}
	}
	return presumed
}

// OwnEffects returns an operation's own effects of a kind, the oldest first, with those that are gone.
func (h *History) OwnEffects(operation int, kind string) []*Effect {
	var own []*Effect
	for i := range h.Effects {
		if e := &h.Effects[i]; e.Own() && e.Operation == operation && e.Kind == kind {
			own = append(own, e)
		}
	}
	return own
}

// ReadingsOf returns the readings of an operation's own effects of a kind, in order, without those that failed.
func (h *History) ReadingsOf(operation int, kind string) []Reading {
	return slices.DeleteFunc(slices.Clone(h.Readings), func(r Reading) bool {
		return r.Operation != operation || r.Kind != kind || r.Error != ""
	})
}

// LastReading returns the last of ReadingsOf, or the zero Reading.
func (h *History) LastReading(operation int, kind string) Reading {
	if readings := h.ReadingsOf(operation, kind); len(readings) > 0 {
		return readings[len(readings)-1]
	}
	return Reading{}
}

// AddReading stores a reading, and leaves as many effects standing as it counted.
// A row that has taken the place of another is the same effect under a new id.
func (h *History) AddReading(r Reading) {
	h.Readings = append(h.Readings, r)
	if r.Error != "" || r.Operation == 0 {
		return
	}
	ids := r.ids()
	var vacant []*Effect
	for _, e := range h.OwnEffects(r.Operation, r.Kind) {
		if i := slices.Index(ids, e.ID); i >= 0 {
			ids, e.Gone = slices.Delete(ids, i, i+1), Moment{}
		} else {
			vacant = append(vacant, e)
		}
	}
	for _, e := range vacant {
		if len(ids) > 0 {
			e.ID, e.Gone, ids = ids[0], Moment{}, ids[1:]
		} else if !e.Gone.Happened() {
			e.Gone = r.Ended
		}
	}
	for _, id := range ids {
		h.Effects = append(h.Effects, Effect{N: len(h.Effects) + 1, Kind: r.Kind, ID: id, Operation: r.Operation, At: r.Ended})
	}
}

// ids names every row that was counted. Those that were not stored go by their place.
func (r Reading) ids() []string {
	ids := make([]string, r.Count)
	for i := range ids {
		ids[i] = fmt.Sprint("#", i+1)
		if i < len(r.Rows) {
			ids[i] = r.Rows[i].ID
		}
	}
	return ids
}

// Spans reports whether something that began and ended so was under way between the reading and the one before it.
func (r Reading) Spans(began, ended Moment) bool {
	return began.Before(r.Ended) && (!ended.Happened() || r.Since.Seq < ended.Seq)
}
