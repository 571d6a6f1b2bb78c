package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/judge"
	"github.com/retrydrill/retrydrill/internal/result"
)

// hints are settings that would settle a finding, if the target means to do what it did. Each is the narrowest that would.
var hints = []struct {
	rules []string
	// text returns nothing where the hint does not apply.
	text func(account, judge.Finding, result.Finding) string
}{
	{
		[]string{judge.DuplicateEffect, judge.WrongEffect, judge.FalseSuccess, judge.FalseFailure, judge.LostOperation},
		when(mayHaveNoEffect, "If the request makes nothing, as with a token or a query, make its route a call in the contract; when tells it from others on its path."),
	},
	{
		[]string{judge.DuplicateEffect, judge.WrongEffect, judge.FalseSuccess, judge.MergedOperations, judge.StuckOperation, judge.WrongReceipt, judge.LostOperation},
		when(sharesARequest, "One request carried several operations. If it is a batch, name its array with each in the contract."),
	},
	{
		[]string{judge.DuplicateEffect, judge.WrongEffect, judge.MismatchIgnored},
		when(wasChanged, "If changed parameters are meant as a new revision, say target.on_change: revise."),
	},
	{[]string{judge.DuplicateEffect}, allowRepeats},
	{[]string{judge.FalseSuccess, judge.FalseFailure, judge.MismatchIgnored, judge.StuckOperation, judge.LostOperation}, mapEnding},
	{[]string{judge.FalseSuccess, judge.StuckOperation}, makeOptional},
}

func when(applies func(account, judge.Finding, result.Finding) bool, text string) func(account, judge.Finding, result.Finding) string {
	return func(a account, f judge.Finding, told result.Finding) string {
		if applies(a, f, told) {
			return text
		}
		return ""
	}
}

// hints returns those that apply to a finding, each after a space.
func (a account) hints(f judge.Finding, told result.Finding) (all string) {
	for _, hint := range hints {
		if !slices.Contains(hint.rules, f.Rule) {
			continue
		}
		if text := hint.text(a, f, told); text != "" {
			all += " " + text
		}
	}
	return all
}

// mayBeMoney reports whether a kind moves money, or has the operation's amount and no role that says otherwise.
func (a account) mayBeMoney(kind string) bool {
	_, isOwn := a.OwnKind(kind)
	return a.Role(kind) == history.Money || isOwn || (a.Role(kind) == "" && a.HasAmount(kind))
}

func allowRepeats(a account, f judge.Finding, told result.Finding) string {
	expected := a.Expectation(f.Kind)
	if f.Severity != result.Violation || a.mayBeMoney(f.Kind) || a.H.Setting.Promise == history.Once || told.Cause == "changed-params-sent" || told.Cause == "sent-twice" {
		return ""
	}
	return fmt.Sprintf("If repeats are acceptable, write expect: {%s: {min: %d}}, which sets no upper limit.", quoted(f.Kind), expected.Min)
}

func makeOptional(a account, f judge.Finding, _ result.Finding) string {
	expected := a.Expectation(f.Kind)
	if expected.Stated || a.Role(f.Kind) == history.Money || !slices.ContainsFunc(a.Expect, func(e history.Expectation) bool { return e.Min > 0 && e.Kind != f.Kind }) {
		return ""
	}
	expected.Min = 0
	return fmt.Sprintf("If that effect is optional, say expect: {%s: %s}.", quoted(f.Kind), spell(expected))
}

func mapEnding(_ account, f judge.Finding, _ result.Finding) string {
	switch c := f.Claim; {
	case !c.Inferred || c.IsStatus():
		return ""
	case c.HTTP != 0:
		return fmt.Sprintf("If that HTTP status means something else, say so, like target.claim.http: {%d: pending}.", c.HTTP)
	}
	return "If that ending means something else, say so, like target.claim.exit: {0: pending, 3: failed}."
}

// mayHaveNoEffect reports whether a finding is about a request to a user's contract that carries nothing of the operation, where another does.
func mayHaveNoEffect(a account, f judge.Finding, told result.Finding) bool {
	carries := func(r *history.Request) bool {
		text := content.Joined(r.Params)
		return len(content.ValuesOf(a.Operation).In(text)) > 0 || content.Shows(text, a.Params)
	}
	return slices.ContainsFunc(told.Requests, func(n int) bool {
		r := a.H.Request(n)
		// A query may carry the operation's values too. It shows as another part on the route of a write.
		isQuery := f.Rule == judge.DuplicateEffect && r.Key == "" && r.Write > 0 && len(a.H.Setting.Writes[r.Write-1].Part) > 0
		return a.Role(r.Kind) == "" && (isQuery || (!carries(r) && slices.ContainsFunc(a.Attempts, carries)))
	})
}

// sharesARequest reports whether a request that counts as one effect has the values of several operations in one array.
func sharesARequest(a account, _ judge.Finding, _ result.Finding) bool {
	accounts := append([]*attribute.Account{a.Account}, a.Others...)
	return len(a.Others) > 0 && slices.ContainsFunc(a.H.Committed(), func(e *history.Effect) bool {
		params := a.H.ParamsOf(e)
		hasSecondElement := slices.ContainsFunc(content.FieldNames(params), func(name string) bool { return slices.Contains(strings.Split(name, "."), "1") })
		return e.Params == nil && e.Recipient == "" && hasSecondElement && len(attribute.NamedIn(accounts, params)) > 1
	})
}

func wasChanged(a account, _ judge.Finding, _ result.Finding) bool {
	return a.H.Setting.OnChange == "" && slices.ContainsFunc(a.Deliveries, func(d history.Delivery) bool { return d.Changed })
}
