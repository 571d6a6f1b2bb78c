package learn

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
)

// cleanRun is the history of one delivery without faults.
type cleanRun struct {
	h      *history.History
	params history.Params
	// effects leaves out those that only repeat another, once dropRepeats has run.
	effects []sample
	// free holds the effects that cost nothing, such as a page to pay on. They may repeat, unless their kind is expected.
	free []sample
}

// sample is one effect of a clean run at a destination.
type sample struct {
	history.Endpoint
	history.Content
	effect  *history.Effect
	request *history.Request
	// key is masked.
	key          string
	afterWebhook bool
	// sent is equal for two effects whose requests had the same fields.
	sent string
}

func readCleanRun(h *history.History, expected history.Expectations) *cleanRun {
	op, committed := *h.Operation(1), h.Committed()
	run, values, digests := &cleanRun{h: h, params: op.Params}, content.ValuesOf(op), content.Memo[string, string]{}
	reader := content.MakersOf(h).Reader(h, values, func(maker *history.Effect) string { return content.IDOf(maker.Kind) })
	digest := func(text string) string {
		return digests.Of(text, func() string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) })
	}
	counted := map[string]bool{}
	for _, e := range committed {
		_, isExpected := expected.Of(e.Kind)
		counted[e.Kind] = counted[e.Kind] || isExpected || !e.Free
	}
	for _, e := range committed {
		r := h.Request(e.Request)
		s := sample{
			Endpoint: h.EndpointOf(e), effect: e, request: r, key: values.Mask(r.SentKey()),
			Content:      reader.Read(e),
			afterWebhook: !r.ByPayer() && slices.ContainsFunc(h.Webhooks, func(w history.Webhook) bool { return w.Sent.Before(r.Arrived) }),
		}
		s.sent = fmt.Sprint(s.Endpoint, rewritten(s.Content, digest))
		if counted[e.Kind] {
			run.effects = append(run.effects, s)
		} else {
			run.free = append(run.free, s)
		}
	}
	return run
}

func (run *cleanRun) at(endpoint history.Endpoint) []sample {
	return slices.DeleteFunc(slices.Clone(run.effects), func(s sample) bool { return s.Endpoint != endpoint })
}

func (run *cleanRun) paramsAt(endpoint history.Endpoint) (all []map[string]string) {
	for _, s := range run.at(endpoint) {
		all = append(all, s.Params)
	}
	return all
}

func (run *cleanRun) keysAt(endpoint history.Endpoint) (keys []string) {
	for _, s := range run.at(endpoint) {
		keys = append(keys, s.key)
	}
	return keys
}

// endpoints lists those that the run made effects at, in the order of their first.
func (run *cleanRun) endpoints() (endpoints []history.Endpoint) {
	for _, s := range run.effects {
		endpoints = content.AppendNew(endpoints, s.Endpoint)
	}
	return endpoints
}

// count returns how many effects of a kind the run made, at a destination or as rows.
func (run *cleanRun) count(kind string) int {
	n := run.h.LastReading(1, kind).Count
	for _, s := range run.effects {
		if s.Kind == kind {
			n++
		}
	}
	return n
}

// sentTwice reports whether the runs of one parameter set show a duplicate at an endpoint, rather than equal parts.
// Equal requests are parts if each has a key of its own that is derived from the operation, or if other parts go
// with them, as when a sum is split in three.
func sentTwice(runs []*cleanRun, endpoint history.Endpoint) bool {
	return slices.ContainsFunc(runs, func(run *cleanRun) bool {
		seen, repeated := map[string]sample{}, false
		for _, s := range run.at(endpoint) {
			if earlier, found := seen[s.sent]; found && earlier.request != s.request {
				if earlier.key == s.key {
					return true
				}
				repeated = true
			}
			seen[s.sent] = s
		}
		derivedKeys := sameInAnyOrder(run.keysAt(endpoint), runs[0].keysAt(endpoint)) &&
			sameInAnyOrder(run.keysAt(endpoint), runs[len(runs)-1].keysAt(endpoint))
		return repeated && len(seen) == 1 && !derivedKeys
	})
}

// dropRepeats leaves out the effects at some endpoints that equal an earlier request's, unless expect allows for so many.
func (run *cleanRun) dropRepeats(endpoints []history.Endpoint, stated history.Expectations) {
	all, sentIn := run.effects, map[string]*history.Request{}
	run.effects = nil
	for _, s := range all {
		earlier := sentIn[s.sent]
		repeats := earlier != nil && earlier != s.request && slices.Contains(endpoints, s.Endpoint)
		if expected, _ := stated.Of(s.Kind); !repeats || run.count(s.Kind) < max(expected.Min, expected.Max) {
			run.effects, sentIn[s.sent] = append(run.effects, s), s.request
		}
	}
}

func sameInAnyOrder(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}
