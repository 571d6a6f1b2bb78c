package explain

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// oddPlural matches the nouns whose plural may not be made with an s.
var oddPlural = regexp.MustCompile(`([sxz]|[cs]h|[^aeou]y)$`)

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	if oddPlural.MatchString(noun) {
		return fmt.Sprintf("%d %s effects", n, noun)
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// shortened keeps a long value from filling a finding.
func shortened(value string) string {
	const limit = 200
	if len(value) <= limit {
		return value
	}
	return strings.ToValidUTF8(value[:limit], "") + "…"
}

func duration(seconds float64) string {
	return yamlfile.Duration(time.Duration(seconds) * time.Second).String()
}

// tell says what became of an attempt: "Attempt 1 (worker a) committed pi_1, but its response was lost".
func (a account) tell(r *history.Request) string {
	return a.name(r) + " " + a.fate(r)
}

func (a account) name(r *history.Request) string {
	if r.ByPayer() {
		return "The payer"
	}
	return fmt.Sprintf("Attempt %d (worker %s)", a.ordinal(r), r.Worker)
}

// ordinal counts the operation's attempts up to one.
func (a account) ordinal(r *history.Request) (n int) {
	for _, attempt := range a.Attempts {
		if attempt.N <= r.N {
			n++
		}
	}
	return n
}

// origin says how an effect came about.
func (a account) origin(e *history.Effect) string {
	if e.Own() {
		return "A reading showed " + tellRows(a.ReadingOf(e))
	}
	return a.tell(a.RequestOf(e))
}

func (a account) fate(r *history.Request) string {
	fate := map[history.Outcome]string{
		history.Forwarded:   "reached the service",
		history.Unchanged:   "changed nothing",
		history.Replayed:    fmt.Sprintf("got the key's stored answer (%d)", r.Response.Status),
		history.Mismatched:  fmt.Sprintf("reused a key with other parameters and made nothing (%d)", r.Response.Status),
		history.Conflicted:  fmt.Sprintf("found its key in flight (%d)", r.Response.Status),
		history.Declined:    fmt.Sprintf("was declined (%d)", r.Response.Status),
		history.Invalid:     fmt.Sprintf("was refused as invalid (%d)", r.Response.Status),
		history.Unavailable: fmt.Sprintf("met an outage (%d)", r.Response.Status),
		history.Throttled:   fmt.Sprintf("was throttled (%d)", r.Response.Status),
		history.Dropped:     "never reached the destination's store",
		"":                  "was still in flight",
	}[r.Outcome]
	if e, advice := a.effectOf(r), a.adviceAt(r.Destination); advice.Fate != nil {
		fate = cmp.Or(shortened(advice.Fate(a.H, r, e)), fate)
	} else if e.Update { // its id is the object's, and so the same for a repeat
		fate = fmt.Sprintf("committed one %s of %s", e.Kind, e.ID)
	} else if r.Outcome == history.Committed {
		fate = "committed " + cmp.Or(e.ID, "other operations' entries")
	}
	if r.RefusedEntry > 0 {
		fate += fmt.Sprintf(", with entry %d of %d refused", r.RefusedEntry, r.Entries)
	}
	switch {
	case r.Outcome == history.Committed && a.cutOff(r):
		return fate + ", though it had been cut off from its sender"
	case r.Outcome == history.Dropped:
	case r.DeclinedLater:
		return "was accepted, and then failed"
	case r.Lost && a.Stopped(r):
		fate += ", but the worker was stopped before it had the response"
	case r.Lost:
		fate += ", but its response was lost"
	case (r.Outcome == history.Committed || r.Outcome == history.Forwarded) && (r.InDoubt || r.Response.Status >= 500):
		fate += fmt.Sprintf(", but was answered with a %d", r.Response.Status)
	}
	return fate
}

// effectOf returns what an attempt committed for the operation, or the zero Effect.
func (a account) effectOf(r *history.Request) history.Effect {
	for _, e := range a.All() {
		if e.Request == r.N {
			return *e
		}
	}
	return history.Effect{}
}

// cutOff reports whether the request lived on after its sender was cut off.
func (a account) cutOff(r *history.Request) bool {
	for _, m := range a.H.Marks {
		if m.Kind == history.Cut && m.Request == r.N {
			return true
		}
	}
	return false
}

// said quotes a claim: `The reply to delivery 2 said "confirmed"`.
func said(c history.Claim) string {
	who := "The status"
	if !c.IsStatus() {
		who = fmt.Sprintf("The reply to delivery %d", c.Delivery)
	}
	if c.Inferred {
		return fmt.Sprintf("%s (%s, no state given) means %q", who, c.How, c.State)
	}
	return fmt.Sprintf("%s said %q", who, c.State)
}

func numbers(requests ...*history.Request) []int {
	var ns []int
	for _, r := range requests {
		if r != nil {
			ns = append(ns, r.N)
		}
	}
	return ns
}

// Listed joins names as a sentence does, and counts those beyond the first few.
func Listed(names []string) string {
	const most = 8
	if len(names) > most {
		names = append(slices.Clone(names[:most-1]), fmt.Sprintf("%d more", len(names)-most+1))
	}
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}
