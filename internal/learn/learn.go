// Package learn reads the runs without faults, and gives the Model of the target that every trial is judged by.
// It only reads histories.
package learn

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
)

// Evidence is what the runs without faults did. Each has one operation.
type Evidence struct {
	// Clean holds a run for each parameter set, and last a second run of the first set. The others lie between
	// those two in time, so that a time which is equal in both is equal in all. One run alone will do, but shows less.
	Clean []*history.History
	// Held holds runs of the first set in which one write was held, to see which others go out meanwhile.
	Held []*history.History
}

// Model is what the clean runs showed.
type Model struct {
	// Learned is the part that the verdict depends on.
	history.Learned
	Pace
	// SendsParams is set if another amount and text change what reaches a destination or, without one, the target's rows.
	SendsParams bool
	// Turns are those of the scripted model. ModelKnowsParams is set if the agent tells it the operation's amount or text.
	Turns            []Turn
	ModelKnowsParams bool
	// Store is empty until LearnStore has run.
	Store Store

	runs cleanRuns
}

// cleanRuns are the clean runs, with what the config states.
type cleanRuns struct {
	stated history.Expectations
	// first holds the runs of the first set, and others one run of each other set.
	first, others []*cleanRun
	// repeating lists the endpoints at which the target makes a duplicate by itself.
	repeating []history.Endpoint
	columns   map[column]trait
}

// Learn reads the evidence. Stated is the config's expect.
func Learn(evidence Evidence, stated history.Expectations) Model {
	runs := cleanRuns{stated: stated}
	for _, h := range evidence.Clean {
		if run := readCleanRun(h, stated); len(runs.first) == 0 || run.params == runs.first[0].params {
			runs.first = append(runs.first, run)
		} else {
			runs.others = append(runs.others, run)
		}
	}
	runs.repeating = slices.DeleteFunc(runs.first[0].endpoints(), func(e history.Endpoint) bool { return !sentTwice(runs.first, e) })
	for _, run := range runs.all() {
		run.dropRepeats(runs.repeating, stated)
	}
	runs.columns = runs.traits()

	m := Model{runs: runs, Pace: paceOf(evidence)}
	m.Writes, m.Own, m.Unsteady, m.Handled = inOrder(runs.writes(), evidence), runs.ownKinds(), runs.unsteady(), handled(evidence.Clean)
	first := m.set(runs.first)
	m.Expect, first.Expect = first.Expect, nil
	m.Sets = []history.CleanSet{first}
	for _, run := range runs.others {
		m.Sets = append(m.Sets, m.set([]*cleanRun{run}))
	}
	m.Sets = slices.Clip(m.Sets) // a trial appends its further sets
	m.SendsParams = m.sendsParams()
	m.addTurns(evidence.Clean[0])
	return m
}

func (runs cleanRuns) all() []*cleanRun { return slices.Concat(runs.first, runs.others) }

// sets returns one run of each parameter set.
func (runs cleanRuns) sets() []*cleanRun { return slices.Concat(runs.first[:1], runs.others) }

// Set reads the clean run of a further parameter set.
func (m *Model) Set(h *history.History) history.CleanSet {
	run := readCleanRun(h, m.runs.stated)
	run.dropRepeats(m.runs.repeating, m.runs.stated)
	return m.set([]*cleanRun{run})
}

// set reads the runs of one parameter set.
func (m *Model) set(own []*cleanRun) history.CleanSet {
	run := own[0]
	set := history.CleanSet{Params: run.params, Effects: []history.CleanEffect{}}
	briefs, followed := content.Memo[string, string]{}, content.Memo[sentField, history.Field]{}
	brief := func(value string) string { return briefs.Of(value, func() string { return content.Brief(value) }) }
	for _, endpoint := range run.endpoints() {
		var inFirst [][]map[string]string
		for _, first := range m.runs.first {
			inFirst = append(inFirst, first.paramsAt(endpoint))
		}
		places := namingPlaces(inFirst)
		for _, s := range run.at(endpoint) {
			set.Effects = append(set.Effects, history.CleanEffect{
				Endpoint: endpoint, Content: rewritten(s.Content, brief), Follows: m.runs.following(run, s, followed), Part: partName(s.Params, places),
				Request: s.request.N, Batch: s.effect.Params != nil, Update: s.effect.Update, AfterWebhook: s.afterWebhook, ByPayer: s.request.ByPayer(),
			})
		}
	}
	if expect := m.expectations(own, set.Effects); !slices.Equal(expect, m.Expect) {
		set.Expect = expect
	}
	return set
}

// rewritten returns some fields with each value in a shorter form.
func rewritten(c history.Content, form func(string) string) history.Content {
	shorten := func(params map[string]string) (short map[string]string) {
		for name, value := range params {
			if short == nil {
				short = map[string]string{}
			}
			short[name] = form(value)
		}
		return short
	}
	return history.Content{Params: shorten(c.Params), Literal: shorten(c.Literal)}
}

func (m *Model) sendsParams() bool {
	if !slices.ContainsFunc(m.runs.all(), func(run *cleanRun) bool { return !run.forwardsParams() }) {
		return true
	}
	if m.runs.first[0].h.Setting.OnlyRows() {
		return slices.ContainsFunc(m.Own, func(own history.OwnKind) bool {
			return !slices.ContainsFunc(m.runs.all(), func(run *cleanRun) bool { return !content.RowsShow(run.h.LastReading(1, own.Kind), run.params) })
		})
	}
	return len(m.runs.others) > 0 && slices.ContainsFunc(m.Sets[0].Effects, func(e history.CleanEffect) bool {
		return slices.ContainsFunc(e.Follows, func(f history.Field) bool {
			return f.HasNumbers() || slices.Contains(f.Carries, content.Text) || m.runs.columns[column{e.Endpoint, content.Column(f.Name)}].follows
		})
	})
}

func handled(runs []*history.History) (types []string) {
	for _, h := range runs {
		for _, w := range h.Webhooks {
			if w.Status/100 == 2 {
				types = append(types, w.Type)
			}
		}
	}
	return content.Set(types)
}

// Confirm returns what a trial stores of a fresh clean run, which the given Confirmation names.
func (m *Model) Confirm(c history.Confirmation, h *history.History) history.Confirmation {
	for _, s := range readCleanRun(h, m.Expect).effects {
		c.Effects = append(c.Effects, history.ConfirmedEffect{Endpoint: s.Endpoint, Content: s.Content})
	}
	for _, e := range h.Effects {
		if e.Own() && !e.Gone.Happened() {
			c.Effects = append(c.Effects, history.ConfirmedEffect{Endpoint: h.EndpointOf(&e)})
		}
	}
	return c
}
