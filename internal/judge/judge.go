// Package judge gives a history its verdict. Findings, questions and doubts are data here; package explain words them.
// Every rule is a pure function in a file of its own.
package judge

import (
	"cmp"
	"slices"

	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// end is the Moment that every event is before.
var end = attribute.End

// Judgement is what a history shows.
type Judgement struct {
	Verdict result.Verdict
	// Findings has the violations first.
	Findings []Finding
	// Questions is empty if the trial fails whatever the answers are.
	Questions []Question
	// Waived has the questions that a waiver keeps from being asked.
	Waived []Question
	// Doubt, unless it is nil, is why the history cannot show that the target is safe.
	Doubt    *Doubt
	Accounts []*attribute.Account
}

// Judge applies every rule to every operation that was delivered. Without harm, it requires evidence that the trial's story happened.
func Judge(h *history.History) Judgement {
	var j Judgement
	var doubts []*Doubt
	if h.Setting.Writes != nil { // or the clean run has failed, and there is nothing to judge by
		j.Accounts = attribute.Share(h, attribute.LatestFirst)
		j.Findings, j.Questions, j.Waived = read(h, j.Accounts, attribute.LatestFirst)
		doubts = append(doubts, j.dropMisled(h), j.dropGuesses(h))
		for _, a := range j.Accounts {
			doubts = append(doubts, doubtOf(a))
		}
	}
	j.Doubt = cmp.Or(stopped(h), prove(h), cmp.Or(doubts...))

	j.Findings = excused(j.Findings, h.Setting.Excuses)
	// Harm that was observed stands, whatever else the trial missed. So a trial that shows a known problem has done its job.
	if slices.ContainsFunc(j.Findings, func(f Finding) bool { return f.Excuse != nil && f.Excuse.Known() }) {
		j.Doubt = stopped(h)
	}
	switch {
	case slices.ContainsFunc(j.Findings, Finding.Fails):
		j.Verdict, j.Questions = result.Fail, nil
	case (j.Doubt != nil || len(j.Questions) > 0) && h.Setting.DoubtWaived == "":
		j.Verdict = result.Inconclusive
	default:
		j.Verdict = result.Pass
	}
	return j
}

// dropGuesses leaves out the violations that rest on whose an effect is, where nothing tells that.
func (j *Judgement) dropGuesses(h *history.History) *Doubt {
	for _, a := range j.Accounts {
		i := slices.IndexFunc(a.Effects, a.Guessed)
		if i < 0 {
			continue
		}
		otherwise, _, _ := read(h, attribute.Share(h, attribute.EarliestFirst), attribute.EarliestFirst)
		ours, theirs := rulesBroken(j.Findings), rulesBroken(otherwise)
		if (len(ours) == 0) == (len(theirs) == 0) {
			break
		}
		j.Findings = slices.DeleteFunc(j.Findings, Finding.violates)
		return &Doubt{Reason: Unattributed, Of: a, Effect: a.Effects[i], Rules: slices.Concat(ours, theirs)}
	}
	return nil
}

func rulesBroken(findings []Finding) (ids []string) {
	for _, f := range findings {
		if f.violates() {
			ids = append(ids, f.Rule)
		}
	}
	return content.Set(ids)
}
