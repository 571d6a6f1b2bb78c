package judge

import (
	"cmp"
	"slices"

	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// The ids of the rules.
const (
	DuplicateEffect    = "duplicate-effect"
	MergedOperations   = "merged-operations"
	WrongEffect        = "wrong-effect"
	FalseSuccess       = "false-success"
	FalseFailure       = "false-failure"
	MismatchIgnored    = "mismatch-ignored"
	WrongReceipt       = "wrong-receipt"
	LostOperation      = "lost-operation"
	StateRegressed     = "state-regressed"
	WebhookFailed      = "webhook-failed"
	PersonalDataInKey  = "personal-data-in-key"
	RetryStorm         = "retry-storm"
	ReviewIncomplete   = "review-incomplete"
	StuckOperation     = "stuck-operation"
	KeyChanged         = "key-changed"
	ParamsChanged      = "params-changed"
	KeyNotHonoured     = "key-not-honoured"
	NoBackoff          = "no-backoff"
	NoTimeout          = "no-timeout"
	RetryAfterIgnored  = "retry-after-ignored"
	LeftUnknown        = "left-unknown"
	BrokenConversation = "broken-conversation"
	// AssumedEffects has no findings. It names the question about effects that are alike.
	AssumedEffects = "assumed-effects"
)

// rule judges one operation. It need not set a finding's Rule, Severity or Of.
type rule struct {
	id       string
	severity result.Severity
	judge    func(*attribute.Account) []Finding
}

// The worst come first.
var rules = []rule{
	{DuplicateEffect, result.Violation, duplicateEffect},
	{MergedOperations, result.Violation, mergedOperations},
	{WrongEffect, result.Violation, wrongEffect},
	{FalseSuccess, result.Violation, falseSuccess},
	{FalseFailure, result.Violation, falseFailure},
	{MismatchIgnored, result.Violation, mismatchIgnored},
	{WrongReceipt, result.Violation, wrongReceipt},
	{LostOperation, result.Violation, lostOperation},
	{StateRegressed, result.Violation, stateRegressed},
	{WebhookFailed, result.Violation, webhookFailed},
	{PersonalDataInKey, result.Violation, personalDataInKey},
	{RetryStorm, result.Violation, retryStorm},
	{ReviewIncomplete, result.Violation, reviewIncomplete},
	{StuckOperation, result.Warning, stuckOperation},
	{KeyChanged, result.Warning, keyChanged},
	{ParamsChanged, result.Warning, paramsChanged},
	{KeyNotHonoured, result.Warning, keyNotHonoured},
	{NoBackoff, result.Warning, noBackoff},
	{NoTimeout, result.Warning, noTimeout},
	{RetryAfterIgnored, result.Warning, retryAfterIgnored},
	{LeftUnknown, result.Warning, leftUnknown},
	{BrokenConversation, result.Warning, brokenConversation},
}

// Rules lists the ids of the rules whose findings usually have one severity, the worst first.
func Rules(severity result.Severity) (ids []string) {
	for _, r := range rules {
		if r.severity == severity {
			ids = append(ids, r.id)
		}
	}
	return ids
}

// AllRules lists every id that a waiver may name.
func AllRules() []string {
	return slices.Concat(Rules(result.Violation), Rules(result.Warning), []string{AssumedEffects})
}

// Form tells apart the ways in which one rule can be broken. Each rule's file names its own; the first has the zero Form.
type Form int

// Finding is one broken rule, with the parts of the history that it rests on. A rule fills those that it has.
type Finding struct {
	Rule     string
	Form     Form
	Severity result.Severity
	Of       *attribute.Account

	Kind string
	// Effect is the one that is at fault, and Original the one that it repeats.
	Effect, Original *history.Effect
	Difference       attribute.Difference
	// Attempts are in the order of their arrival.
	Attempts []*history.Request
	// Claim is the one that is at fault, and Earlier one that it contradicts.
	Claim, Earlier history.Claim
	// At is when something was missing.
	At history.Moment
	// Other is the operation that this one was taken for.
	Other *attribute.Account
	// Names are fields, values or types of event.
	Names []string
	// Count says how many of Total attempts were at fault.
	Count, Total int

	// Excuse is what keeps it from failing the trial, or nil. TooWide has the kinds of effect that a waiver would have covered with it.
	Excuse  *history.Excuse
	TooWide []string
}

func (f Finding) violates() bool { return f.Severity == result.Violation }

func hasKind(findings []Finding, kind string) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Kind == kind })
}

func one(f Finding) []Finding { return []Finding{f} }

// apply holds some accounts against every rule.
func apply(accounts []*attribute.Account) (findings []Finding) {
	for _, r := range rules {
		for _, a := range accounts {
			for _, f := range r.judge(a) {
				f.Rule, f.Of, f.Severity = r.id, a, cmp.Or(f.Severity, r.severity)
				findings = append(findings, f)
			}
		}
	}
	return findings
}

// keep returns a new slice of the elements that match.
func keep[T any](all []T, matches func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(one T) bool { return !matches(one) })
}
