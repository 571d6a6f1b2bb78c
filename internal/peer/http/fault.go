package http

import (
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
)

// The faults that only a batch can be given: it succeeds without that entry, and its answer says so.
const (
	RefuseFirstEntry plan.Fault = "refuse-first-entry"
	RefuseLastEntry  plan.Fault = "refuse-last-entry"
)

func init() {
	const needs = "a batch that can fail in part, such as a route with each whose answer shows refused entries"
	isBatch := func(_ *history.History, r *history.Request) (int, bool) { return 0, r.Entries > 0 }
	plan.Declare(
		plan.Declared{Fault: RefuseFirstEntry, Needs: needs, Fits: isBatch, Rarity: 1, OnCommit: true},
		plan.Declared{Fault: RefuseLastEntry, Needs: needs, Fits: isBatch, Rarity: 0.4, OnCommit: true},
	)
}

func (x *exchange) takes(s plan.Step) bool {
	return (s.Fault == RefuseFirstEntry || s.Fault == RefuseLastEntry) && x.fake.Call().Entries > 0
}
