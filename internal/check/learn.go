package check

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
)

// Learn reads from a clean run which writes an operation makes, and which effects it calls for.
// The last kind of effect is required, as often as it occurred with distinct content; earlier kinds are optional,
// as in get-or-create. What the user stated replaces that, except for updates that it does not mention.
func Learn(h *history.History, stated []history.Expectation) ([]history.CleanWrite, []history.Expectation) {
	var writes []history.CleanWrite
	for _, e := range h.Effects {
		r := h.Request(e.Request)
		w := history.CleanWrite{
			Destination: r.Destination, Route: r.Route, Kind: e.Kind, Update: e.Update,
			Params: generalise(h, r.Params), Reused: r.Reused,
			AfterWebhook: slices.ContainsFunc(h.Webhooks, func(sent history.Webhook) bool { return sent.Sent.Before(r.Arrived) }),
		}
		// A repeat is a write of its own only where the user has asked for that many, as with equal instalments.
		asked := slices.ContainsFunc(stated, func(e history.Expectation) bool { return e.Kind == w.Kind && len(ofKind(writes, w.Kind)) < e.Min })
		if asked || !repeats(w, writes) {
			writes = append(writes, w)
		}
	}
	expect := slices.Clone(stated)
	for i, w := range writes {
		if (stated != nil && !w.Update) || slices.ContainsFunc(expect, func(e history.Expectation) bool { return e.Kind == w.Kind }) {
			continue
		}
		e := history.Expectation{Kind: w.Kind}
		required := false
		for j := i; j < len(writes); j++ {
			if writes[j].Kind == w.Kind {
				e.Max++
				// What a webhook sets off comes on top of what the delivery itself has to do.
				required = required || j == len(writes)-1 || (writes[j+1].AfterWebhook && !writes[j].AfterWebhook)
			}
		}
		if required && stated == nil {
			e.Min = e.Max
		}
		expect = append(expect, e)
	}
	return writes, expect
}

func ofKind(writes []history.CleanWrite, kind string) []history.CleanWrite {
	return slices.DeleteFunc(slices.Clone(writes), func(w history.CleanWrite) bool { return w.Kind != kind })
}

func repeats(w history.CleanWrite, earlier []history.CleanWrite) bool {
	return slices.ContainsFunc(earlier, func(other history.CleanWrite) bool {
		return other.Destination == w.Destination && other.Route == w.Route && maps.Equal(other.Params, w.Params)
	})
}

// SendsParams reports whether the amount or the text of the first operation reached a destination.
func SendsParams(h *history.History) bool {
	op := h.Operation(1).Params
	for _, r := range h.Requests {
		for _, value := range r.Params {
			if strings.Contains(strings.ToLower(value), strings.ToLower(op.Text)) || isAmount(value, op.Amount) ||
				(strings.Contains(value, " ") && hasWord(value, strconv.Itoa(op.Amount))) {
				return true
			}
		}
	}
	return false
}
