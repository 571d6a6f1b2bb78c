package check

import (
	"cmp"
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// Conclude gives a history its whole verdict. It fills the fields of a trial that follow from the history, and no other.
func Conclude(h *history.History) result.Trial {
	var judgement Judgement
	if h.Setting.Writes != nil { // or the clean run has failed, and there is nothing to judge by
		judgement = Judge(h)
	}
	t := result.Trial{
		Verdict: result.Pass, Reason: cmp.Or(failure(h), prove(h).reason, judgement.Doubt),
		Findings: append([]result.Finding{}, judgement.Findings...), Operations: judgement.Operations, History: h,
	}
	for _, e := range h.Effects {
		if !e.Gone.Happened() {
			t.Effects++
		}
	}
	for _, m := range h.Marks {
		if m.Kind == history.CutShort && !slices.Contains(t.Notes, m.Text) {
			t.Notes = append(t.Notes, m.Text)
		}
	}
	for i := range t.Findings {
		t.Findings[i].Waived = h.Setting.Waivers[t.Findings[i].Rule]
	}
	switch {
	case slices.ContainsFunc(t.Findings, func(f result.Finding) bool { return f.Counts(h.Setting.Strict) }):
		t.Verdict = result.Fail
	case t.Reason != "":
		t.Waived = h.Setting.Waivers[string(result.Inconclusive)]
		if t.Waived == "" {
			t.Verdict = result.Inconclusive
		}
	}
	return t
}

// Missed returns how a trial that ran to its end missed its moment, if it did.
func Missed(h *history.History) string {
	if found := prove(h); found.missed && failure(h) == "" {
		return found.reason
	}
	return ""
}

// failure returns why the trial could not go on, if it could not.
func failure(h *history.History) string {
	for _, m := range h.Marks {
		if m.Kind == history.Error {
			return m.Text
		}
	}
	return ""
}
