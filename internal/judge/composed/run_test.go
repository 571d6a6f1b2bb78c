package composed

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/retrydrill/retrydrill/internal/check"
	"github.com/retrydrill/retrydrill/internal/draw"
	"github.com/retrydrill/retrydrill/internal/history"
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
}

func newRun(i integration, seed int64) *run {
	r := &run{integration: i, sets: draw.Sets{Seed: seed}, random: rand.New(rand.NewPCG(uint64(seed), 1))}
	// Some runs cross midnight.
	r.clock = time.Date(2030, 12, 31, 23, 59, 50, 0, time.UTC).Add(time.Duration(r.random.IntN(20_000)) * time.Millisecond)
	r.setting = history.Setting{Contracts: []history.Contract{{Name: "bank", Key: "a header"}}, Clock: "offset", MaxAttempts: 30}
	return r
}

func (r *run) begin(op history.Operation) *target {
	op.N = 1
	h := &history.History{Setting: r.setting, Operations: []history.Operation{op}}
	return &target{integration: r.integration, world: &world{h: h, random: r.random, clock: &r.clock, keys: map[string]bool{}}}
}

func (r *run) clean(op history.Operation, held int) *history.History {
	t := r.begin(op)
	t.held = held
	t.hand(1, false, t.deliver)
	t.mark(history.Settled)
	return t.h
}

func (r *run) learn() {
	var evidence check.Evidence
	for _, params := range r.sets.Learned() {
		evidence.Clean = append(evidence.Clean, r.clean(draw.Operation(r.random, params), 0))
	}
	check.Learn(check.Evidence{Clean: evidence.Clean[:1]}, r.expect()).Apply(&r.setting)
	for n := 1; n < len(r.setting.Writes); n++ {
		evidence.Held = append(evidence.Held, r.clean(draw.Operation(r.random, r.sets.Params(0)), n))
	}
	check.Learn(evidence, r.expect()).Apply(&r.setting)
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

// verdict is what a trial came to.
type verdict struct {
	violations []string
	findings   []result.Finding
	doubt      string
}

func (v verdict) String() string {
	text := v.doubt
	for _, f := range v.findings {
		text += fmt.Sprintf("%s: %s. %s ", f.Rule, f.Message, f.Observed)
	}
	return text
}

func (v verdict) passed() bool { return len(v.violations) == 0 && v.doubt == "" }

// trial plays a story, settles, makes the clean runs that are asked for, and judges the history as a report holds it.
func (r *run) trial(tb testing.TB, s story) verdict {
	t := r.begin(draw.Operation(r.random, r.sets.Params(0)))
	s.play(t)
	if t.hits > 0 && r.defect == "" {
		return verdict{doubt: "the fault never fired"}
	}
	t.hits = 0
	for _, op := range t.h.Operations {
		if t.h.LastClaim(op.N).State != history.Confirmed {
			t.hand(op.N, false, t.deliver)
		}
	}
	t.mark(history.Settled)
	for wanted, found := check.Unconfirmed(t.h); found; wanted, found = check.Unconfirmed(t.h) {
		t.h.Setting.Confirmations = append(t.h.Setting.Confirmations, wanted.Confirmation(r.clean(wanted.Operation, 0), nil))
	}

	var stored history.History
	text, err := json.Marshal(t.h)
	if err == nil {
		err = json.Unmarshal(text, &stored)
	}
	if err != nil {
		tb.Fatal(err)
	}
	j := check.Judge(&stored)
	v := verdict{doubt: j.Doubt, findings: slices.DeleteFunc(j.Findings, func(f result.Finding) bool { return !f.Counts(false) })}
	for _, f := range v.findings {
		v.violations = append(v.violations, f.Rule)
	}
	return v
}
