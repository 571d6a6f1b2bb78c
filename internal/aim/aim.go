// Package aim says which of the clean run's writes a request is an attempt at, so that a fault can be aimed at one.
package aim

import (
	"maps"
	"slices"

	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
)

// KeyField is the name under which a key is read like a parameter.
const KeyField = "key"

// Number returns which of the clean run's writes a new request is an attempt at, or 0.
// Among the writes to one route it goes by the key, then by content, and then by order.
func Number(h *history.History, r *history.Request) int {
	writes := h.Setting.Writes
	var onRoute []int
	for i := range writes {
		if w := &writes[i]; w.Destination == r.Destination && w.Route == r.Route {
			onRoute = append(onRoute, i+1)
		}
	}
	switch len(onRoute) {
	case 0:
		return 0
	case 1:
		return onRoute[0]
	}
	values, key := content.AllValuesOf(h.Operations...), r.SentKey()
	like := closestParts(values.MaskAll(r.Params), onRoute, func(n int) []history.Word { return writes[n-1].Part })
	mayBeRetry := false
	for i := range h.Requests {
		earlier := &h.Requests[i]
		if earlier.Write == 0 || earlier.Destination != r.Destination || earlier.Route != r.Route {
			continue
		}
		_, alike := slices.BinarySearch(like, earlier.Write)
		if key != "" && key == earlier.SentKey() && (alike || !earlier.Succeeded()) {
			return earlier.Write
		}
		mayBeRetry = mayBeRetry || (alike && needsRetry(earlier, r))
	}
	// A key may count attempts, so for what may be a retry it only chooses among the writes that fit the content.
	byKey := func(among []int) []int {
		return NamedParts(map[string]string{KeyField: values.Mask(key)}, among, func(n int) []history.Word { return writes[n-1].KeyPart })
	}
	if named := byKey(onRoute); !mayBeRetry && len(named) == 1 && len(untried(h, named)) == 1 {
		return named[0]
	}
	return besideIfTaken(h, r, byOrder(h, r, byKey(like)), onRoute)
}

// untried returns those of some writes that no request has been an attempt at.
func untried(h *history.History, writes []int) []int {
	tried := make([]bool, len(h.Setting.Writes)+1)
	for i := range h.Requests {
		tried[h.Requests[i].Write] = true
	}
	return slices.DeleteFunc(slices.Clone(writes), func(n int) bool { return tried[n] })
}

// byOrder chooses among writes that nothing in a request tells apart.
func byOrder(h *history.History, r *history.Request, like []int) int {
	if len(like) == 1 {
		return like[0]
	}
	next := untried(h, like)
	for _, same := range slices.Backward(h.Requests) {
		if _, alike := slices.BinarySearch(like, same.Write); !alike || !maps.Equal(same.Params, r.Params) {
			continue
		}
		// Of two writes that are equal in the clean run too, the second follows the first one's success, or goes out beside it.
		writes := h.Setting.Writes
		if len(next) > 0 && !needsRetry(&same, r) && maps.Equal(writes[next[0]-1].Params, writes[same.Write-1].Params) {
			return next[0]
		}
		return same.Write
	}
	if len(next) == 0 {
		return like[len(like)-1]
	}
	return next[0]
}

// besideIfTaken returns a write, unless that needs no retry and another on its route has yet to go out beside it.
// The content of such writes may depend on which was built first, as an invoice's number does.
func besideIfTaken(h *history.History, r *history.Request, write int, onRoute []int) int {
	for _, earlier := range slices.Backward(h.Requests) {
		if earlier.Write != write {
			continue
		}
		for _, other := range untried(h, onRoute) {
			if !needsRetry(&earlier, r) && h.Setting.Beside(write, other) {
				return other
			}
		}
		break
	}
	return write
}

// needsRetry reports whether, when a request arrived, an earlier attempt had come to nothing for now,
// or was another delivery's.
func needsRetry(earlier, r *history.Request) bool {
	sameSender := earlier.Worker == r.Worker && earlier.Delivery == r.Delivery
	switch {
	case !earlier.Answered.Before(r.Arrived):
		return earlier.Lost || !sameSender
	case earlier.RefusedForGood() && !earlier.Lost:
		return !sameSender
	}
	return !earlier.Succeeded()
}

// NumberAll sets the write of every attempt in a history that was recorded before its setting was known.
func NumberAll(h *history.History) {
	soFar := *h
	for i := range h.Requests {
		if r := &h.Requests[i]; r.Class == history.Write {
			soFar.Requests = h.Requests[:i]
			r.Write = Number(&soFar, r)
		}
	}
}
