// Package result holds a run's results in the shape of report.json. Fields may be added.
// One that goes away needs a migration in reports.Read.
package result

import (
	"slices"
	"time"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
)

// Version is the format version of report.json.
const Version = 1

// Report is the outcome of one run, or of several merged shards.
type Report struct {
	Version int     `json:"version"`
	Verdict Verdict `json:"verdict"`
	// Error says why the run could not start or finish. The trials that did finish are still listed.
	Error string `json:"error,omitempty"`
	Run   Run    `json:"run"`
	// NotRun counts the trials that --fail-fast left out or ended after the first failure. They are not listed.
	NotRun int `json:"not_run,omitempty"`
	// NotRerun has the trials that failed before, and that a run with --failed did not get to.
	NotRerun []TrialName `json:"not_rerun,omitempty"`
	// Notes say what the run learned or assumed, and what else limits the worth of its verdict.
	Notes []string `json:"notes,omitempty"`
	// Model is what the clean runs showed, as YAML that can be pasted into the config.
	Model string `json:"model,omitempty"`
	// Problems sums up the trials' findings. It is made anew whenever a report is written.
	Problems []Problem `json:"problems"`
	// Exploration is set by the explore command.
	Exploration *Exploration `json:"exploration,omitempty"`
	Trials      []Trial      `json:"trials"`
}

// TrialName is what a trial is known by from one run to the next.
type TrialName struct {
	Operation string `json:"operation,omitempty"`
	Scenario  string `json:"scenario"`
	Variant   string `json:"variant"`
}

// Run says what was run.
type Run struct {
	Tool   string `json:"tool"` // retrydrill's version
	Config string `json:"config"`
	// Digest identifies the content of the config, its contracts and its plans.
	Digest       string   `json:"digest"`
	Destinations []string `json:"destinations"`
	Scenarios    []string `json:"scenarios,omitempty"` // the selection; empty for all
	// Operations are the names under the config's operations that were run.
	Operations []string `json:"operations,omitempty"`
	// Baseline is the file of known problems, if there was one.
	Baseline string    `json:"baseline,omitempty"`
	Seed     int64     `json:"seed"`
	Repeat   int       `json:"repeat"`
	Strict   bool      `json:"strict,omitempty"`
	Shard    Shard     `json:"shard,omitzero"`
	Started  time.Time `json:"started"`
	Ms       float64   `json:"ms"`
	// Promise is the promise that the trials were judged by. Empty means at-most-once.
	Promise string `json:"promise,omitempty"`
	// Guard is what kept the target from real hosts: namespaces, filter or open. Older reports have none.
	Guard string `json:"guard,omitempty"`
	// OnlyFailed is set if the run had only the trials that did not pass in the one before.
	OnlyFailed bool `json:"only_failed,omitempty"`
	// WarmStarts counts the Python processes that were forked from one which had imported their libraries.
	WarmStarts int `json:"warm_starts,omitempty"`
	// FailFast is set if the run, or one of its shards, was to stop at its first failure.
	FailFast bool `json:"fail_fast,omitempty"`
}

// Shard says which part of a run this is. Every shard runs the clean trial; only the first lists it.
type Shard struct {
	Index int `json:"index"` // from 1
	Count int `json:"count"`
	// Trials is how many trials all shards have together.
	Trials int `json:"trials"`
}

// Exploration says which fault schedules were tried.
type Exploration struct {
	Covered    []string `json:"covered"`
	NotCovered []string `json:"not_covered"`
}

// Verdict is the judgement of a trial or a run.
type Verdict string

// The verdicts.
const (
	Pass         Verdict = "pass"
	Fail         Verdict = "fail"
	Inconclusive Verdict = "inconclusive"
	Skipped      Verdict = "skipped"
)

// The scenarios that the catalogue does not tell.
const (
	Clean    = "clean"
	Plans    = "plan"
	Specs    = "spec"
	Explored = "explore"
)

// Whole reports whether the report has every trial that was selected.
func (r *Report) Whole() bool {
	return r.Error == "" && r.NotRun == 0 && !r.Run.OnlyFailed && r.Run.Shard.Count <= 1 && r.Exploration == nil
}

// Conclude sets the run's verdict from its trials.
func (r *Report) Conclude() {
	r.Verdict = Pass
	if r.Error != "" || r.NotRun > 0 {
		r.Verdict = Inconclusive
	}
	for _, t := range r.Trials {
		if t.Verdict == Fail {
			r.Verdict = Fail
			return
		}
		if t.Verdict == Inconclusive {
			r.Verdict = Inconclusive
		}
	}
}

// ExitCode is the command's exit code for a concluded report.
func (r *Report) ExitCode() int {
	switch {
	case r.Error != "":
		return 2
	case r.Verdict == Fail:
		return 1
	case r.Verdict == Inconclusive:
		return 3
	}
	return 0
}

// Trial is one judged run of a scenario. Users' specs have the scenario "spec", and plans "plan".
type Trial struct {
	// Operation is its name under the config's operations, if that has any.
	Operation string `json:"operation,omitempty"`
	Scenario  string `json:"scenario"`
	Variant   string `json:"variant"`
	// Write says which of the clean run's writes the trial is aimed at: "write 3 of 3: POST /v1/refunds".
	Write string `json:"write,omitempty"`
	// Repeat counts from 1 under --repeat.
	Repeat int `json:"repeat,omitempty"`
	// Position is the trial's place in the whole run, from 0, across shards.
	Position int     `json:"position"`
	Story    string  `json:"story,omitempty"`
	Verdict  Verdict `json:"verdict"`
	// Reason says why a trial is skipped or inconclusive, or which assertion of a user's spec failed.
	Reason string `json:"reason,omitempty"`
	// Waived is the config's reason for not counting an inconclusive trial.
	Waived string `json:"waived,omitempty"`
	// Notes say where the trial fell short of its plan, as when a fault never fired or was cut short.
	Notes []string `json:"notes,omitempty"`
	// Effects counts all that the destinations committed, and the target's own that the last readings showed.
	Effects  int       `json:"effects"`
	Findings []Finding `json:"findings"`
	// Questions are what the config must say before the trial has a verdict. Reason then has the first one's Text.
	Questions []Question `json:"questions,omitempty"`
	// Unasked says what the questions that a waiver covers are about.
	Unasked    []history.Harm `json:"unasked,omitempty"`
	Operations []Operation    `json:"operations,omitempty"`
	Rerun      string         `json:"rerun,omitempty"`
	Ms         float64        `json:"ms"`

	// Trimmed is set when the plan, history, logs and claims of a passing trial were left out of a long run.
	Trimmed bool             `json:"trimmed,omitempty"`
	Plan    *plan.Plan       `json:"plan,omitempty"`
	History *history.History `json:"history,omitempty"`
	Logs    []Log            `json:"logs,omitempty"`
	// folded holds what Folded took out.
	folded string
}

// Name is the trial's name on the command line.
func (t Trial) Name() string {
	if t.Variant == "" {
		return t.Scenario
	}
	return t.Scenario + "/" + t.Variant
}

// Excused reports whether a waiver or the baseline covers something in the trial.
func (t Trial) Excused() bool {
	return t.Waived != "" || slices.ContainsFunc(t.Findings, func(f Finding) bool { return f.State() != New })
}

// Title is its Name, after that of its operation if it has one.
func (t Trial) Title() string {
	if t.Operation == "" {
		return t.Name()
	}
	return "[" + t.Operation + "] " + t.Name()
}

// Operation is how one operation ended.
type Operation struct {
	// N is its number in the history.
	N      int    `json:"n"`
	ID     string `json:"id"`
	Tenant string `json:"tenant"`
	// Effects are the numbers of its effects in the history, and Extra those that it did not call for.
	Effects []int `json:"effects"`
	Extra   []int `json:"extra,omitempty"`
	// Saw is the last reply to a delivery: what the user saw.
	Saw history.Claim `json:"saw,omitzero"`
	// Stored is the last status: the state left in the system. It is absent without a status action.
	Stored history.Claim `json:"stored,omitzero"`
	// Unknown is set when the target could not tell the outcome even after settling.
	Unknown bool `json:"unknown"`
	// Unfinished is set when it settled without a required effect, and was not declined.
	Unfinished bool `json:"unfinished,omitempty"`
	// ReconcileMs is the real time from the first unanswered attempt to the claim that resolved it.
	ReconcileMs float64 `json:"reconcile_ms,omitempty"`
}

// Log is the end of what one worker printed.
type Log struct {
	Worker string `json:"worker"`
	Text   string `json:"text"`
}

// Severity tells harm from risk.
type Severity string

// The severities.
const (
	Violation Severity = "violation"
	Warning   Severity = "warning"
)

// Finding is one broken rule.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	// Effect and Route say what was harmed, as in history.Harm. Money is set if that kind of effect moves money.
	Effect string `json:"effect,omitempty"`
	Route  string `json:"route,omitempty"`
	Money  bool   `json:"money,omitempty"`
	// Message is the headline: "1 operation, 2 payments".
	Message string `json:"message"`
	// Observed tells what the history shows, and nothing else.
	Observed string `json:"observed,omitempty"`
	// Cause is a short id of the likely cause, such as "key-changed"; failures are grouped by it.
	Cause string `json:"cause,omitempty"`
	// Inferred tells the likely cause.
	Inferred string `json:"inferred,omitempty"`
	Mend     string `json:"mend,omitempty"`
	// Operation and Requests are numbers in the history.
	Operation int   `json:"operation,omitempty"`
	Requests  []int `json:"requests,omitempty"`
	// Code has the lines of the target's own code that sent those requests, where they are known.
	Code []history.Source `json:"code,omitempty"`
	// Waived is the config's reason for not counting the finding. NotWaived says why a waiver does not cover it.
	Waived    string `json:"waived,omitempty"`
	NotWaived string `json:"not_waived,omitempty"`
	// Known is set if the baseline lists it for this scenario.
	Known bool `json:"known,omitempty"`
}

// Harm returns what the finding is about.
func (f Finding) Harm() history.Harm {
	return history.Harm{Rule: f.Rule, Effect: f.Effect, Route: f.Route}
}

// Weighs reports whether the finding would fail its trial if it were neither waived nor known.
func (f Finding) Weighs(strict bool) bool { return f.Severity == Violation || strict }

// Counts reports whether the finding fails its trial.
func (f Finding) Counts(strict bool) bool {
	return f.Waived == "" && !f.Known && f.Weighs(strict)
}
