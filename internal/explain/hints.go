package check

import (
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// hints are keys of the config that would settle a finding, if the target means to do what it did.
var hints = []struct {
	rules   []string
	applies func(*account, result.Finding) bool
	text    string
}{
	{
		[]string{"duplicate-effect", "wrong-effect", "false-success", "false-failure", "assumed-effects", "lost-operation"}, mayHaveNoEffect,
		"If the request makes nothing, as with a token or a query, make its route a call in the contract; when tells it from others on its path.",
	},
	{
		[]string{"duplicate-effect", "wrong-effect", "false-success", "merged-operations", "stuck-operation", "wrong-receipt", "lost-operation"}, sharesARequest,
		"One request carried several operations. If it is a batch, name its array with each in the contract.",
	},
	{
		[]string{"false-success", "merged-operations"}, sharesAnObject,
		"Two operations changed one object, so the second may have had nothing to do. If so, make an object for each in target.prepare.",
	},
	{
		[]string{"duplicate-effect", "wrong-effect", "mismatch-ignored"}, wasChanged,
		"If changed parameters are meant as a new revision, say target.on_change: revise.",
	},
	{
		[]string{"duplicate-effect"}, repeatsEqualContent,
		"If repeats are acceptable, say promise: at-least-once.",
	},
	{
		[]string{"false-success", "false-failure", "mismatch-ignored", "stuck-operation", "lost-operation", "merged-operations"}, inferredFrom("HTTP "),
		"If that HTTP status means something else, say so, like target.claim.http: {200: pending}.",
	},
	{
		[]string{"false-success", "false-failure", "mismatch-ignored", "stuck-operation", "lost-operation", "merged-operations"}, inferredFrom("exit "),
		"If that exit code means something else, say so, like target.claim.exit: {0: pending, 3: failed}.",
	},
	{
		[]string{"false-success", "stuck-operation", "merged-operations"}, restsOnInferredExpect,
		"If that effect is optional, say so under expect.",
	},
	{
		[]string{"false-success"}, restsOnModel,
		"The scripted model goes on whatever a tool returns, as a real one may. Take the operation's state from the tools' results, not from the model's last word.",
	},
}

// withHints returns a finding's mend, and after it the keys that would settle the finding.
func (a *account) withHints(f result.Finding) string {
	mend := f.Mend
	for _, hint := range hints {
		if slices.Contains(hint.rules, f.Rule) && hint.applies(a, f) {
			mend += " " + hint.text
		}
	}
	return mend
}

// mayHaveNoEffect reports whether a finding is about a request that carries nothing of the operation, where another does.
func mayHaveNoEffect(a *account, f result.Finding) bool {
	if a.isAboutMail(f) {
		return false
	}
	carries := func(r *history.Request) bool {
		return len(variablesIn(mask(paramText(r.Params), a.values))) > 0 || hasNumberOf(a.set, r, r.Params)
	}
	if slices.ContainsFunc(a.attempts, carries) && slices.ContainsFunc(f.Requests, func(n int) bool { return !carries(a.h.Request(n)) }) {
		return true
	}
	// A query may carry the operation's values too. It shows as another part on the route of a write.
	return f.Rule == "duplicate-effect" && slices.ContainsFunc(f.Requests, func(n int) bool {
		r := a.h.Request(n)
		return r.Key == "" && r.Write > 0 && len(a.h.Setting.Writes[r.Write-1].Part) > 0
	})
}

// sharesARequest reports whether a request that counts as one effect has the values of several operations in one array.
func sharesARequest(a *account, _ result.Finding) bool {
	if len(a.others) == 0 {
		return false
	}
	accounts := append([]*account{a}, a.others...)
	return slices.ContainsFunc(a.h.Effects, func(e history.Effect) bool {
		if e.Params != nil || e.Own() || e.Recipient != "" {
			return false
		}
		params := a.h.ParamsOf(&e)
		hasSecondElement := slices.ContainsFunc(fieldNames([]map[string]string{params}), func(name string) bool {
			return slices.Contains(strings.Split(name, "."), "1")
		})
		return hasSecondElement && len(namedIn(accounts, params)) > 1
	})
}

// sharesAnObject reports whether an attempt's path names an object that another operation has changed in the same way.
func sharesAnObject(a *account, _ result.Finding) bool {
	return slices.ContainsFunc(a.others, func(other *account) bool {
		return slices.ContainsFunc(other.effects, func(e *history.Effect) bool {
			return e.Update && slices.ContainsFunc(a.attempts, func(r *history.Request) bool { return r.Kind == e.Kind && hasWord(r.URL, e.ID) })
		})
	})
}

func wasChanged(a *account, _ result.Finding) bool {
	return a.h.Setting.OnChange == "" && a.Changed != (history.Params{}) &&
		slices.ContainsFunc(a.deliveries, func(d history.Delivery) bool { return d.Changed })
}

func repeatsEqualContent(a *account, f result.Finding) bool {
	return a.h.Setting.Promise == "" && f.Severity == result.Violation && f.Cause != "changed-params-sent" && f.Cause != "sent-twice"
}

// inferredFrom tells whether a finding quotes a claim that was inferred from an ending which starts so.
func inferredFrom(ending string) func(*account, result.Finding) bool {
	return func(a *account, f result.Finding) bool {
		return slices.ContainsFunc(a.claims, func(c history.Claim) bool {
			return c.Inferred && !c.IsStatus() && strings.HasPrefix(c.How, ending) && strings.Contains(f.Observed, said(c))
		})
	}
}

func restsOnInferredExpect(a *account, _ result.Finding) bool {
	return a.h.Setting.Inferred && len(a.expect) > 1
}
