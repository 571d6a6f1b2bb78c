package reports

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/phrase"
)

// A policyPoint is one point of the retry policy. Without answers, no history showed it.
type policyPoint struct {
	Text    string
	Answers []*behaviour
	observe func(*series) []string
}

// A behaviour is one answer to a policyPoint, with the trials that showed it.
type behaviour struct {
	Text    string
	Entries []*entry
}

// Policy tells how the target retried. It only restates the histories, and judges nothing.
func (o *overview) Policy() []*policyPoint {
	points := []*policyPoint{
		{Text: "Does it send a key?", observe: (*series).keying},
		{Text: "Does the key survive a retry?", observe: func(s *series) []string { return s.keyAcross(false) }},
		{Text: "Does the key survive a restart?", observe: func(s *series) []string { return s.keyAcross(true) }},
		{Text: "When does the key expire, and what then?", observe: (*series).expiry},
		{Text: "How does it verify an unknown outcome?", observe: (*series).verifying},
		{Text: "When does it stop?", observe: (*series).stopping},
	}
	for _, e := range o.Entries {
		h := e.Unfolded().History
		if h == nil {
			continue
		}
		for _, s := range allSeries(h) {
			for _, p := range points {
				for _, text := range p.observe(s) {
					p.add(text, e)
				}
			}
		}
	}
	for _, p := range points {
		slices.SortStableFunc(p.Answers, func(a, b *behaviour) int { return cmp.Compare(len(b.Entries), len(a.Entries)) })
	}
	return points
}

func (p *policyPoint) add(text string, e *entry) {
	i := slices.IndexFunc(p.Answers, func(a *behaviour) bool { return a.Text == text })
	if i < 0 {
		i, p.Answers = len(p.Answers), append(p.Answers, &behaviour{Text: text})
	}
	p.Answers[i].Entries = appendOnce(p.Answers[i].Entries, e)
}

func (s *series) keying() []string {
	switch r := s.attempts[0]; {
	case r.Key != "":
		return []string{"Yes, in " + cmp.Or(s.contract.Key, "the request") + " of " + r.Route}
	case r.IgnoredKey != "":
		return []string{"Only where " + r.Destination + " does not read it, on " + r.Route}
	case s.contract.Key == "":
		return []string{"No: " + r.Destination + " takes no keys"}
	default:
		return []string{"No, not on " + r.Route}
	}
}

// keyAcross compares the keys of successive attempts, either across a restart or without one.
// A new key after a definite refusal or after expiry is another matter.
func (s *series) keyAcross(restart bool) []string {
	var seen []string
	for i, next := range s.attempts[1:] {
		last := s.attempts[i]
		refused := !last.Lost && (last.Response.Status/100 == 4 || last.Outcome == history.Declined || last.ReplaysRefusal) &&
			last.Outcome != history.Throttled && last.Outcome != history.Conflicted
		if last.Key == "" || refused || s.expired(next.Arrived) || s.stopped(last.Worker, last.Arrived, next.Arrived) != restart {
			continue
		}
		text := "Yes: the same key"
		if next.Key != last.Key {
			text = "No: " + keyOf(next, last)
		}
		switch {
		case restart:
			text += " after the worker was stopped"
		case last.Delivery == 0 || next.Delivery == 0:
			text += " on a later attempt"
		case last.Delivery == next.Delivery:
			text += " within one delivery"
		default:
			text += " in another delivery"
		}
		seen = append(seen, text)
	}
	return seen
}

func keyOf(next, last history.Request) string {
	switch next.Key {
	case "":
		return "no key"
	case last.Key:
		return "the same key"
	}
	return "another key"
}

func (s *series) expiry() []string {
	attempt, lookup := firstWhere(s.attempts, s.expired), firstWhere(s.lookups, s.expired)
	resumed := slices.ContainsFunc(s.Deliveries, func(d history.Delivery) bool { return d.Operation == s.operation && s.expired(d.Began) })
	text := "After " + duration(s.contract.Retention*1000) + "; the target then "
	switch {
	case s.attempts[0].Key == "":
		return nil
	case attempt.N > 0 && lookup.Arrived.Before(attempt.Arrived):
		text += "looks up, and sends again with " + keyOf(attempt, s.attempts[0])
	case attempt.N > 0:
		text += "sends again with " + keyOf(attempt, s.attempts[0]) + ", without a look-up"
	case lookup.N > 0:
		text += "looks up, and does not send again"
	case resumed:
		text += "sends nothing when the operation is delivered again"
	default:
		return nil
	}
	return []string{text}
}

func (s *series) verifying() []string {
	i := slices.IndexFunc(s.attempts, inDoubt)
	if i < 0 {
		return nil
	}
	doubt := s.attempts[i]
	attempt, lookup := firstWhere(s.attempts, doubt.Arrived.Before), firstWhere(s.lookups, doubt.Arrived.Before)
	var seen []string
	if lookup.N > 0 {
		seen = append(seen, "Looks it up with "+lookup.Route)
	}
	if attempt.N > 0 && s.contract.SendOnly {
		seen = append(seen, "Sends the "+attempt.Kind+" again")
	} else if attempt.Arrived.Before(lookup.Arrived) {
		seen = append(seen, "Sends again with "+keyOf(attempt, doubt)+", without a look-up first")
	}
	if seen == nil {
		seen = append(seen, "Neither looks it up nor sends again")
	}
	return seen
}

// stopping looks at deliveries that replied of their own accord although none of their attempts succeeded.
func (s *series) stopping() []string {
	var seen []string
	for _, c := range s.Claims {
		if c.IsStatus() || c.Operation != s.operation || c.State == history.Confirmed || c.State == history.Pending {
			continue
		}
		attempts, succeeded := 0, false
		for _, r := range s.attempts {
			if r.Delivery == c.Delivery {
				attempts, succeeded = attempts+1, succeeded || !unsuccessful(r)
			}
		}
		if attempts > 0 && !succeeded && !s.stopped(c.Worker, numbered(s.Deliveries, c.Delivery).Began, c.At) {
			seen = append(seen, fmt.Sprintf("After %s in a delivery, with the reply “%s”", phrase.Counted(attempts, "unsuccessful attempt"), c.State))
		}
	}
	return seen
}
