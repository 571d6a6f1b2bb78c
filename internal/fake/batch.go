package fake

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

// batch holds the entries of a request in which each has a key of its own. Each is an exchange, whose answer is never sent.
type batch []*Exchange

// readBatch makes an exchange of each entry. The call has the keys and the parameters of them all.
func (x *Exchange) readBatch() {
	requests, refused := x.route.Batch.Split(x.request)
	if x.malformed != nil || refused != nil {
		x.malformed = cmp.Or(x.malformed, refused)
		return
	}
	single := *x.route
	single.Batch = nil
	var keys []string
	content := fields.Map{}
	for i, r := range requests {
		entry := &Exchange{destination: x.destination, request: r, route: &single}
		entry.readWrite()
		x.batch, keys, content[strconv.Itoa(i)] = append(x.batch, entry), append(keys, entry.call.Key), r.Content
		x.call.IgnoredKey = cmp.Or(x.call.IgnoredKey, entry.call.IgnoredKey)
	}
	x.call.Params, _ = fields.Map{"Entries": content}.Flatten() // an entry that is too deep is malformed
	x.call.Entries, x.call.Key, x.call.KeyPerEntry = len(requests), strings.TrimSpace(strings.Join(keys, " ")), true
}

// validate refuses the whole batch for one entry that is invalid.
func (b batch) validate() *provider.Refusal {
	for _, entry := range b {
		if refused := entry.validate(); refused != nil {
			return refused
		}
	}
	return nil
}

// open returns the entries that have taken their key, and have no outcome yet.
func (b batch) open() batch {
	return slices.DeleteFunc(slices.Clone(b), func(entry *Exchange) bool { return entry.outcome != "" })
}

// takeKeys is takeKey for a batch. It goes ahead if any entry does.
func (x *Exchange) takeKeys() bool {
	for _, entry := range x.batch {
		entry.takeKey()
	}
	if len(x.batch.open()) > 0 {
		return true
	}
	x.answerBatch()
	return false
}

func (x *Exchange) commitBatch(fail bool) []history.Effect {
	var effects []history.Effect
	for _, entry := range x.batch.open() {
		made := entry.write(fail)
		for _, event := range entry.events {
			event.Effect += len(effects)
			x.events = append(x.events, event)
		}
		for _, effect := range made {
			effect.Params = entry.call.Params
			effects = append(effects, effect)
		}
	}
	x.answerBatch()
	if fail && len(effects) > 0 {
		x.answer(x.outcome, x.serverError(), x.request.ID)
	}
	return effects
}

// answerBatch gives the batch the most telling outcome among its entries'.
func (x *Exchange) answerBatch() {
	var entries []provider.Entry
	for i, entry := range x.batch {
		entries = append(entries, provider.Entry{Request: entry.request, Object: entry.object})
		if entry.object == nil {
			x.refusedEntry = i + 1
		}
	}
	outcome := history.Unchanged
	for _, telling := range []history.Outcome{history.Replayed, history.Conflicted, history.Mismatched, history.Committed} {
		if slices.ContainsFunc(x.batch, func(entry *Exchange) bool { return entry.outcome == telling }) {
			outcome = telling
		}
	}
	x.answer(outcome, x.route.Batch.Join(x.request, entries), x.request.ID)
}

// CommitAllBut is Commit without the first or the last entry that would be made. The answer is a success that tells of it.
// The call must have Entries.
func (x *Exchange) CommitAllBut(last bool) []history.Effect {
	x.destination.mu.Lock()
	defer x.destination.mu.Unlock()
	if x.batch == nil {
		x.request.RefusedEntry = 1
		if last {
			x.request.RefusedEntry = x.call.Entries
		}
		return x.write(false)
	}
	open := x.batch.open()
	if last {
		slices.Reverse(open)
	}
	open[0].releaseKey(nil)
	open[0].outcome = history.Unavailable
	return x.commitBatch(false)
}

// RefusedEntry is the place in its batch, from 1, of an entry that the answer refuses inside a success, or 0.
func (x *Exchange) RefusedEntry() int {
	if x.response.Status/100 != 2 {
		return 0
	}
	return x.refusedEntry
}
