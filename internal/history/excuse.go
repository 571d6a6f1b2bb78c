package history

import "strings"

// Harm is what a finding is about: a rule, and the kind of effect and the route that it is broken for.
// A rule that is about no effect has neither, and one of the target's own effects has no route.
type Harm struct {
	Rule   string `json:"rule"`
	Effect string `json:"effect"`
	Route  string `json:"route"`
}

// Excuse keeps findings from failing a trial. It comes from a waiver, or from the baseline.
type Excuse struct {
	// An empty part of its Harm stands for any.
	Harm
	// Reason is a waiver's. It is empty if the problem is known from the baseline.
	Reason string `json:"reason,omitempty"`
}

// Known reports whether it comes from the baseline.
func (e Excuse) Known() bool { return e.Reason == "" }

// Covers reports whether it has the same of each part that it names.
func (h Harm) Covers(other Harm) bool {
	fits := func(named, part string) bool { return named == "" || strings.EqualFold(named, part) }
	return fits(h.Rule, other.Rule) && fits(h.Effect, other.Effect) && fits(h.Route, other.Route)
}
