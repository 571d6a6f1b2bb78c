// Package check judges a history. Every rule is a pure function in a file of its own.
package check

import (
	"cmp"
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// rule judges one operation. It need not set a finding's rule, severity or operation.
type rule struct {
	id       string
	severity result.Severity
	judge    func(*account) []result.Finding
}

// The worst come first.
var rules = []rule{
	{"duplicate-effect", result.Violation, both(duplicateEffect, duplicateRows)},
	{"merged-operations", result.Violation, both(mergedOperations, mergedRows)},
	{"wrong-effect", result.Violation, both(wrongEffect, wrongRows)},
	{"false-success", result.Violation, falseSuccess},
	{"false-failure", result.Violation, both(falseFailure, failedBesideRows)},
	{"mismatch-ignored", result.Violation, mismatchIgnored},
	{"wrong-receipt", result.Violation, wrongReceipt},
	{"lost-operation", result.Violation, both(lostOperation, forgottenRows)},
	{"state-regressed", result.Violation, stateRegressed},
	{"personal-data-in-key", result.Violation, personalDataInKey},
	{"retry-storm", result.Violation, retryStorm},
	{"review-incomplete", result.Violation, reviewIncomplete},
	{"stuck-operation", result.Warning, stuckOperation},
	{"assumed-effects", result.Warning, both(assumedEffects, assumedRows)},
	{"key-changed", result.Warning, keyChanged},
	{"params-changed", result.Warning, paramsChanged},
	{"key-not-honoured", result.Warning, keyNotHonoured},
	{"no-backoff", result.Warning, noBackoff},
	{"retry-after-ignored", result.Warning, retryAfterIgnored},
	{"left-unknown", result.Warning, leftUnknown},
	{"broken-conversation", result.Warning, brokenConversation},
}

// both joins a rule's judge of what the destinations committed with its judge of the target's own effects.
func both(committed, own func(*account) []result.Finding) func(*account) []result.Finding {
	return func(a *account) []result.Finding { return append(committed(a), own(a)...) }
}

var severities = []result.Severity{result.Violation, result.Warning}

// Rules lists the ids of the rules whose findings usually have one severity.
func Rules(severity result.Severity) []string {
	var ids []string
	for _, r := range rules {
		if r.severity == severity {
			ids = append(ids, r.id)
		}
	}
	return ids
}

// Judgement is what a history shows.
type Judgement struct {
	Findings   []result.Finding
	Operations []result.Operation
	// Doubt, if set, says why the history cannot show that the target is safe.
	Doubt string
}

// Judge applies every rule to every operation that was delivered.
func Judge(h *history.History) Judgement {
	accounts := attribute(h)
	j := Judgement{Findings: []result.Finding{}}
	var misled []result.Finding
	for _, r := range rules {
		for _, a := range accounts {
			for _, finding := range r.judge(a) {
				finding.Rule, finding.Operation, finding.Severity = r.id, a.N, cmp.Or(finding.Severity, r.severity)
				if a.misled(finding) {
					misled = append(misled, finding)
					continue
				}
				a.explainByStore(&finding)
				a.explainByMail(&finding)
				a.explainByBadCall(&finding)
				finding.Mend = a.withHints(finding)
				j.Findings = append(j.Findings, finding)
			}
		}
	}
	// A rule may raise or lower a finding's severity.
	slices.SortStableFunc(j.Findings, func(a, b result.Finding) int {
		return slices.Index(severities, a.Severity) - slices.Index(severities, b.Severity)
	})
	for _, a := range accounts {
		if a.sibling == nil || a.revision {
			j.Operations = append(j.Operations, a.summary())
		}
		if doubt := a.doubt(); doubt != "" {
			j.Doubt = doubt
		}
	}
	j.Doubt = cmp.Or(clockDoubt(h, misled), j.Doubt)
	return j
}

// Complete reports whether an operation has all the effects that it calls for, and at least one.
func Complete(h *history.History, operation int) bool {
	for _, a := range slices.Backward(attribute(h)) { // a revision comes after its original
		if a.N == operation {
			return a.hasEffect() && len(a.missing(end)) == 0
		}
	}
	return false
}

func one(finding result.Finding) []result.Finding { return []result.Finding{finding} }
