package composed

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/draw"
	"github.com/retrydrill/retrydrill/internal/explain"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/learn"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/result"
)

// run takes an integration through the catalogue under one seed.
type run struct {
	integration
	sets    draw.Sets
	random  *rand.Rand
	clock   time.Time
	setting history.Setting
	model   learn.Model
}

// newRun makes the clean runs, and learns from them.
func newRun(i integration, stated settings, seed int64) *run {
	r := &run{integration: i, sets: draw.Sets{Seed: seed}, random: rand.New(rand.NewPCG(uint64(seed), 1))}
	// Some runs cross midnight.
	r.clock = time.Date(2030, 12, 31, 23, 59, 50, 0, time.UTC).Add(time.Duration(r.random.IntN(20_000)) * time.Millisecond)
	r.setting = history.Setting{
		Contracts: []history.Contract{{Name: "bank", Own: true, Key: "a header", Kinds: stated.facts}},
		Matters:   stated.matters, Ignore: stated.ignore, Clock: "offset", MaxAttempts: 30,
	}
	r.learn(stated.expect)
	return r
}

func (r *run) begin(op history.Operation) *target {
	op.N = 1
	h := &history.History{Setting: r.setting, Operations: []history.Operation{op}}
	w := &world{h: h, random: r.random, clock: &r.clock, keys: map[string]string{}, idPrefix: draw.Token(r.random, 8)}
	return &target{integration: r.integration, world: w}
}

// clean delivers an operation without faults, after moving the clock by some seconds.
func (r *run) clean(op history.Operation, held int, jumped float64) *history.History {
	t := r.begin(op)
	t.held, t.last.Jumped = held, jumped
	t.hand(1, false, t.deliver)
	t.mark(history.Settled)
	return t.h
}

func (r *run) learn(expect history.Expectations) {
	var evidence learn.Evidence
	for _, params := range r.sets.Learned() {
		evidence.Clean = append(evidence.Clean, r.clean(draw.Operation(r.random, params), 0, 0))
	}
	r.setting.Learned = learn.Learn(learn.Evidence{Clean: evidence.Clean[:1]}, expect).Learned
	for n := 1; n < len(r.setting.Writes); n++ {
		evidence.Held = append(evidence.Held, r.clean(draw.Operation(r.random, r.sets.Params(0)), n, 0))
	}
	r.model = learn.Learn(evidence, expect)
	r.setting.Learned = r.model.Learned
}

// story is the steps of a trial before settling.
type story struct {
	name string
	play func(*target)
}

func (r *run) stories() []story {
	deliver := func(t *target, n int) { t.hand(n, false, t.deliver) }
	add := func(t *target, params history.Params) {
		op := draw.Operation(r.random, params)
		op.N, op.Tenant = 2, t.h.Operation(1).Tenant
		t.h.Operations = append(t.h.Operations, op)
	}
	stories := []story{
		{"clean", func(t *target) { deliver(t, 1) }},
		{"redelivery", func(t *target) { deliver(t, 1); deliver(t, 1) }},
		{"same-content", func(t *target) { add(t, r.sets.Params(0)); deliver(t, 1); deliver(t, 2) }},
		{"another-operation", func(t *target) { add(t, r.sets.Params(1)); deliver(t, 1); deliver(t, 2) }},
		{"param-mismatch", func(t *target) {
			t.h.Operation(1).Changed = r.sets.Changed(0)
			deliver(t, 1)
			t.hand(1, true, t.deliver)
		}},
	}
	if r.batch {
		stories = append(stories, story{"shared-batch", func(t *target) {
			add(t, r.sets.Params(1))
			t.hand(1, false, func(op history.Operation) history.State { t.accept(op); return history.Unknown })
			deliver(t, 2)
		}}, story{"batch-in-doubt", func(t *target) {
			add(t, r.sets.Params(1))
			t.fault, t.write, t.hits = plan.Reset, 1, 2
			deliver(t, 1)
			deliver(t, 2)
		}})
	}
	for n := range r.setting.Writes {
		for _, fault := range []plan.Fault{plan.LoseRequest, plan.Reset, plan.Unavailable, plan.Decline} {
			stories = append(stories, story{fmt.Sprintf("%s-write-%d", fault, n+1), func(t *target) {
				t.fault, t.write, t.hits = fault, n+1, 1
				deliver(t, 1)
			}})
		}
		stories = append(stories, story{fmt.Sprintf("resumed-next-day-write-%d", n+1), func(t *target) {
			t.fault, t.write, t.hits = plan.LoseRequest, n+1, 2
			deliver(t, 1)
			t.hits, t.last.Jumped = 0, 25*3600
			t.mark(history.Advanced)
		}})
	}
	return stories
}

// outcome has the trials of a run, in the order of the stories.
type outcome []verdict

// verdict is what a trial came to.
type verdict struct {
	story string
	result.Verdict
	violations []result.Finding
	questions  []result.Question
	reason     string
}

func (v verdict) String() string {
	text := fmt.Sprintf("%s: %s. %s", v.story, v.Verdict, v.reason)
	for _, f := range v.violations {
		text += fmt.Sprintf("%s: %s. %s ", f.Rule, f.Message, f.Observed)
	}
	return text
}

// failed names the trials that have a violation.
func (o outcome) failed() (stories []string) {
	for _, v := range o {
		if v.Verdict == result.Fail {
			stories = append(stories, v.story)
		}
	}
	return stories
}

// only returns the trials that fail in this run and not in another.
func (o outcome) only(other outcome) outcome {
	failed := other.failed()
	return slices.DeleteFunc(slices.Clone(o), func(v verdict) bool { return v.Verdict != result.Fail || slices.Contains(failed, v.story) })
}

func (o outcome) shows(rule string) bool {
	return slices.ContainsFunc(o, func(v verdict) bool {
		return slices.ContainsFunc(v.violations, func(f result.Finding) bool { return f.Rule == rule })
	})
}

// questions has each question once, as a run prints them.
func (o outcome) questions() (asked []result.Question) {
	for _, v := range o {
		for _, q := range v.questions {
			if !slices.ContainsFunc(asked, func(earlier result.Question) bool { return earlier.ID == q.ID }) {
				asked = append(asked, q)
			}
		}
	}
	return asked
}

// asking names the trials that have a question.
func (o outcome) asking(q result.Question) (stories []string) {
	for _, v := range o {
		if slices.ContainsFunc(v.questions, func(asked result.Question) bool { return asked.ID == q.ID }) {
			stories = append(stories, v.story)
		}
	}
	return stories
}

// play learns an integration under a seed, and takes it through the named stories or, with none, through all.
// Each story has its own random numbers and time, so that it goes the same way when it is played again.
func play(tb testing.TB, i integration, stated settings, seed int64, only []string) (o outcome) {
	r := newRun(i, stated, seed)
	learned := r.clock
	for n, s := range r.stories() {
		if only == nil || slices.Contains(only, s.name) {
			r.random, r.clock = rand.New(rand.NewPCG(uint64(seed), uint64(2+n))), learned.Add(time.Duration(n)*time.Second/2)
			o = append(o, r.trial(tb, s))
		}
	}
	return o
}

// trial plays a story, settles, makes the clean runs that are asked for, and judges the history as a report holds it.
func (r *run) trial(tb testing.TB, s story) verdict {
	t := r.begin(draw.Operation(r.random, r.sets.Params(0)))
	s.play(t)
	if t.hits > 0 && r.defect == "" {
		return verdict{story: s.name, Verdict: result.Inconclusive, reason: "the fault never fired"}
	}
	t.hits = 0
	for _, op := range t.h.Operations {
		if t.h.LastClaim(op.N).State != history.Confirmed {
			t.hand(op.N, false, t.deliver)
		}
	}
	t.mark(history.Settled)
	for op, wanted, found := attribute.Wanted(t.h); found; op, wanted, found = attribute.Wanted(t.h) {
		t.h.Setting.Confirmations = append(t.h.Setting.Confirmations, r.model.Confirm(wanted, r.clean(op, 0, wanted.Jumped)))
	}

	var stored history.History
	text, err := json.Marshal(t.h)
	if err == nil {
		err = json.Unmarshal(text, &stored)
	}
	if err != nil {
		tb.Fatal(err)
	}
	judged := explain.Conclude(&stored)
	return verdict{
		story: s.name, Verdict: judged.Verdict, reason: judged.Reason, questions: judged.OpenQuestions(),
		violations: slices.DeleteFunc(judged.Findings, func(f result.Finding) bool { return !f.Counts(false) }),
	}
}
