// Package explain puts what the judge found, and what the clean runs showed, into words: what was observed,
// the likely cause and the fix. Nothing reads that text back.
package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/judge"
	"github.com/retrydrill/retrydrill/internal/result"
)

var end = attribute.End

// account is an operation's account, with the words for it.
type account struct{ *attribute.Account }

// Conclude judges a history. It fills the fields of a trial that follow from the history, and no other.
func Conclude(h *history.History) result.Trial {
	j := judge.Judge(h)
	t := result.Trial{Operation: h.Setting.Operation, Verdict: j.Verdict, Reason: doubt(h, j.Doubt), Findings: []result.Finding{}, History: h}
	for _, f := range j.Findings {
		t.Findings = append(t.Findings, finding(f))
	}
	for _, q := range j.Questions {
		t.Questions = append(t.Questions, question(q))
		t.Reason = cmp.Or(t.Reason, t.Questions[0].Text)
	}
	for _, q := range j.Waived {
		t.Unasked = append(t.Unasked, q.Harm())
	}
	if t.Verdict == result.Pass && t.Reason != "" {
		t.Waived = h.Setting.DoubtWaived
	}
	for _, a := range j.Accounts {
		if a.Sibling == nil || a.Revision {
			t.Operations = append(t.Operations, summary(a))
		}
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
	return t
}

// Missed returns how a trial that ran to its end missed its moment, if it did.
func Missed(h *history.History) string { return doubt(h, judge.Missed(h)) }

// explainers has the words for each rule.
var explainers = map[string]func(account, judge.Finding) result.Finding{
	judge.DuplicateEffect: account.duplicateEffect, judge.MergedOperations: account.mergedOperations,
	judge.WrongEffect: account.wrongEffect, judge.FalseSuccess: account.falseSuccess, judge.FalseFailure: account.falseFailure,
	judge.MismatchIgnored: account.mismatchIgnored, judge.WrongReceipt: account.wrongReceipt, judge.LostOperation: account.lostOperation,
	judge.StateRegressed: account.stateRegressed, judge.WebhookFailed: account.webhookFailed, judge.PersonalDataInKey: account.personalData,
	judge.RetryStorm: account.retryStorm, judge.ReviewIncomplete: account.reviewIncomplete, judge.StuckOperation: account.stuckOperation,
	judge.KeyChanged: account.keyChanged, judge.ParamsChanged: account.paramsChanged, judge.KeyNotHonoured: account.keyNotHonoured,
	judge.NoBackoff: account.noBackoff, judge.RetryAfterIgnored: account.retryAfterIgnored, judge.LeftUnknown: account.leftUnknown,
	judge.BrokenConversation: account.brokenConversation, judge.NoTimeout: account.noTimeout,
}

func finding(found judge.Finding) result.Finding {
	a := account{found.Of}
	f := explainers[found.Rule](a, found)
	harm := found.Harm()
	f.Rule, f.Effect, f.Route, f.Money = harm.Rule, harm.Effect, harm.Route, a.Role(found.Kind) == history.Money
	f.Severity, f.Operation = found.Severity, a.N
	if excuse := found.Excuse; excuse != nil {
		f.Waived, f.Known = excuse.Reason, excuse.Known()
	}
	if found.TooWide != nil {
		f.NotWaived = fmt.Sprintf("A waiver would cover %s in this trial, so it covers none of them. Name the one that it is for, such as effect: %s.",
			Listed(found.TooWide), quoted(a.leastHarmful(found.TooWide)))
	}
	a.explainByStore(&f)
	a.advise(found, &f)
	f.Mend += a.hints(found, f)
	for _, n := range f.Requests {
		if source := a.H.Request(n).Source; source.File != "" && !slices.Contains(f.Code, source) {
			f.Code = append(f.Code, source)
		}
	}
	return f
}

// leastHarmful returns the first kind that moves no money, or else the first.
func (a account) leastHarmful(kinds []string) string {
	return kinds[max(0, slices.IndexFunc(kinds, func(kind string) bool { return !a.mayBeMoney(kind) }))]
}

// explanation is why a finding came about, and what to do. The zero explanation is none.
type explanation struct{ cause, inferred, mend string }

// of puts an explanation beside what was observed.
func (e explanation) of(message, observed string, requests ...*history.Request) result.Finding {
	return result.Finding{Message: message, Observed: observed, Requests: numbers(requests...), Cause: e.cause, Inferred: e.inferred, Mend: e.mend}
}

// summary tells how an operation ended. That of a revision covers the original too.
func summary(a *attribute.Account) result.Operation {
	last := a.LastClaim().State
	op := result.Operation{
		N: a.N, ID: a.ID, Tenant: a.Tenant, Effects: []int{},
		Saw: a.H.Latest(a.N, func(c history.Claim) bool { return !c.IsStatus() }), Stored: a.H.LastStatus(a.N),
		Unknown: last == history.Unknown || (last == history.Pending && !a.DoneSilently()), Unfinished: a.Unfinished(),
	}
	gone := func(e *history.Effect) bool { return e.Gone.Happened() }
	for _, owner := range []*attribute.Account{a.Sibling, a} {
		if owner == nil {
			continue
		}
		for _, e := range slices.DeleteFunc(owner.All(), gone) {
			op.Effects = append(op.Effects, e.N)
		}
		_, extra := owner.Split(slices.DeleteFunc(slices.Clone(owner.Effects), gone))
		for _, e := range extra {
			op.Extra = append(op.Extra, e.N)
		}
	}
	slices.Sort(op.Effects)
	slices.Sort(op.Extra)
	op.Effects = slices.Compact(op.Effects)
	if i := slices.IndexFunc(a.Attempts, (*history.Request).Doubtful); i >= 0 && !op.Unknown {
		since := a.Attempts[i].Arrived
		if j := slices.IndexFunc(a.Claims, func(c history.Claim) bool { return since.Before(c.At) && c.State == last }); j >= 0 {
			op.ReconcileMs = a.Claims[j].At.Ms - since.Ms
		}
	}
	return op
}
