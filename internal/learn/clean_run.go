package check

import (
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
)

// keyField is the name under which a key is read like a parameter.
const keyField = "key"

// cleanRun is the history of one delivery without faults, as learning reads it.
type cleanRun struct {
	h      *history.History
	params history.Params
	// effects leaves out those that only repeat another, once dropRepeats has run.
	effects []sample
	// free holds the effects that do not count, once setAside has run.
	free []sample
}

// sample is one effect of a clean run.
type sample struct {
	history.Endpoint
	effect  *history.Effect
	request *history.Request
	// params and key are masked.
	params       map[string]string
	key          string
	afterWebhook bool
}

func readCleanRun(h *history.History) *cleanRun {
	op := *h.Operation(1)
	run, values := &cleanRun{h: h, params: op.Params}, generatedFor(op, op.Params)
	for _, e := range h.Committed() {
		r := h.Request(e.Request)
		run.effects = append(run.effects, sample{
			Endpoint: h.EndpointOf(e), effect: e, request: r,
			params: maskAll(h.ParamsOf(e), values), key: mask(r.Key+r.IgnoredKey, values),
			afterWebhook: !r.ByPayer() && slices.ContainsFunc(h.Webhooks, func(w history.Webhook) bool { return w.Sent.Before(r.Arrived) }),
		})
	}
	return run
}

func (run *cleanRun) at(endpoint history.Endpoint) []sample {
	return slices.DeleteFunc(slices.Clone(run.effects), func(s sample) bool { return s.Endpoint != endpoint })
}

func (run *cleanRun) paramsAt(endpoint history.Endpoint) []map[string]string {
	var all []map[string]string
	for _, s := range run.at(endpoint) {
		all = append(all, s.params)
	}
	return all
}

func (run *cleanRun) keysAt(endpoint history.Endpoint) []string {
	var keys []string
	for _, s := range run.at(endpoint) {
		keys = append(keys, s.key)
	}
	return keys
}

// values returns the distinct values that a field has at an endpoint, without the empty one.
func (run *cleanRun) values(endpoint history.Endpoint, field string) []string {
	var values []string
	for _, s := range run.effects {
		if s.Endpoint == endpoint && s.params[field] != "" {
			values = append(values, canonical(s.params[field]))
		}
	}
	return sortedSet(values)
}

// endpoints lists those that the run made effects at, in the order of their first.
func (run *cleanRun) endpoints() []history.Endpoint {
	var endpoints []history.Endpoint
	for _, s := range run.effects {
		if !slices.Contains(endpoints, s.Endpoint) {
			endpoints = append(endpoints, s.Endpoint)
		}
	}
	return endpoints
}

func (run *cleanRun) count(kind string) (n int) {
	for _, s := range run.effects {
		if s.Kind == kind {
			n++
		}
	}
	return n
}

func (s sample) content() string { return fmt.Sprintf("%q", s.params) }

// sentTwice reports whether the runs of one parameter set show a duplicate at an endpoint, rather than equal parts.
// Equal requests are parts if each has a key of its own that is derived from the operation, or if other parts go
// with them, as when a sum is split in three.
func sentTwice(runs []*cleanRun, endpoint history.Endpoint) bool {
	return slices.ContainsFunc(runs, func(run *cleanRun) bool {
		samples, contents := run.at(endpoint), map[string]sample{}
		repeated := false
		for _, s := range samples {
			earlier, seen := contents[s.content()]
			if seen && earlier.request != s.request {
				if earlier.key == s.key {
					return true
				}
				repeated = true
			}
			contents[s.content()] = s
		}
		derivedKeys := sameInAnyOrder(run.keysAt(endpoint), runs[0].keysAt(endpoint)) &&
			sameInAnyOrder(run.keysAt(endpoint), runs[len(runs)-1].keysAt(endpoint))
		return repeated && len(contents) == 1 && !derivedKeys
	})
}

// dropRepeats leaves out the effects at some endpoints that equal an earlier request's, unless expect allows for so many.
func (run *cleanRun) dropRepeats(endpoints []history.Endpoint, stated []history.Expectation) {
	all, sentIn := run.effects, map[string]*history.Request{}
	run.effects = nil
	for _, s := range all {
		content := fmt.Sprint(s.Endpoint, s.content())
		repeats := sentIn[content] != nil && sentIn[content] != s.request && slices.Contains(endpoints, s.Endpoint)
		expected := expectationOf(stated, s.Kind)
		if !repeats || run.count(s.Kind) < max(expected.Min, expected.Max) {
			run.effects, sentIn[content] = append(run.effects, s), s.request
		}
	}
}
