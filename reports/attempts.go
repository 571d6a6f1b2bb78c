package reports

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
)

// A series is one operation's attempts at one write, in order, and the operation's look-ups at that destination.
type series struct {
	*history.History
	operation         int
	contract          history.Contract
	attempts, lookups []history.Request
}

// allSeries leaves out deliveries with changed parameters, which are not retries, and requests that
// cannot be told to belong to one operation.
func allSeries(h *history.History) []*series {
	var all []*series
	known := map[[2]int]*series{}
	for _, r := range h.Requests {
		operation := operationOf(h, r)
		if r.Class != history.Write || r.Write == 0 || operation == 0 {
			continue
		}
		s := known[[2]int{operation, r.Write}]
		if s == nil {
			s = &series{History: h, operation: operation, contract: h.Setting.Contract(r.Destination)}
			known[[2]int{operation, r.Write}], all = s, append(all, s)
		}
		s.attempts = append(s.attempts, r)
	}
	for _, s := range all {
		first := s.attempts[0]
		for _, r := range h.Requests {
			if r.Class == history.Lookup && r.Destination == first.Destination && operationOf(h, r) == s.operation &&
				(r.Kind == "" || r.Kind == first.Kind) {
				s.lookups = append(s.lookups, r)
			}
		}
	}
	return all
}

func operationOf(h *history.History, r history.Request) int {
	switch delivery := numbered(h.Deliveries, r.Delivery); {
	case delivery.Changed:
		return 0
	case delivery.Operation == 0 && len(h.Operations) == 1:
		return 1
	default:
		return delivery.Operation
	}
}

// expired reports whether the destination has forgotten the first attempt's key by then.
func (s *series) expired(at history.Moment) bool {
	first := s.attempts[0].Arrived
	return s.contract.Retention > 0 && at.Jumped-first.Jumped+(at.Ms-first.Ms)/1000 >= s.contract.Retention
}

// stopped reports whether the harness killed or terminated a worker between two moments.
func (s *series) stopped(worker string, from, to history.Moment) bool {
	for _, m := range s.Marks {
		if (m.Kind == history.Killed || m.Kind == history.Terminated) && m.Worker == worker && from.Before(m.At) && m.At.Before(to) {
			return true
		}
	}
	return false
}

// inDoubt reports whether the sender of an attempt was left not knowing if it took effect.
// Reports of the first release lack InDoubt, so the rest tells it for HTTP.
func inDoubt(r history.Request) bool {
	return r.InDoubt || r.Lost || r.Outcome == history.Dropped ||
		r.Response.Status >= 500 && !slices.Contains([]history.Outcome{history.Unavailable, history.Declined, history.Invalid}, r.Outcome)
}

func unsuccessful(r history.Request) bool {
	return inDoubt(r) || r.Refused || r.Outcome == history.Unavailable || r.Outcome == history.Throttled
}

// firstWhere returns the first of the requests whose arrival matches, or the zero Request.
func firstWhere(requests []history.Request, match func(history.Moment) bool) history.Request {
	for _, r := range requests {
		if match(r.Arrived) {
			return r
		}
	}
	return history.Request{}
}

// numbered returns a row of a history's table, or the zero row for none.
func numbered[T any](table []T, n int) (row T) {
	if n >= 1 && n <= len(table) {
		return table[n-1]
	}
	return row
}
