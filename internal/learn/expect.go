package learn

import (
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
)

// expectations returns which effects an operation calls for, given the clean runs of its parameter set and their effects.
// What the config states of a kind stands. Any other is required as often as it occurred, unless its contract calls it optional.
func (m *Model) expectations(own []*cleanRun, effects []history.CleanEffect) history.Expectations {
	run := own[0]
	expect := run.inCopies(m.runs.stated)
	for i := range expect {
		expect[i].Stated = true
	}
	for _, kind := range m.kinds() {
		if _, stated := expect.Of(kind); stated {
			continue
		}
		counts := countsOf(own, kind)
		e := history.Expectation{Kind: kind, Min: slices.Min(counts), Max: slices.Max(counts), Alike: m.alike(run, kind, effects)}
		if e.Max == 0 {
			e.Max = slices.Max(countsOf(m.runs.all(), kind))
		}
		if run.h.Setting.FactsOf(kind).Role == history.Optional {
			e.Min = 0
		}
		e.Prepares = m.leadsOn(run, kind)
		expect = append(expect, e)
	}
	expect = run.orLastWrite(expect)
	// A row beside any other required effect may only keep track of that one.
	for i, e := range expect {
		expect[i].Prepares = e.Prepares || (m.isOwn(e.Kind) && slices.ContainsFunc(expect, func(other history.Expectation) bool {
			return other.Min > 0 && other.Kind != e.Kind
		}))
	}
	return expect
}

func countsOf(runs []*cleanRun, kind string) (counts []int) {
	for _, run := range runs {
		counts = append(counts, run.count(kind))
	}
	return counts
}

// kinds lists the kinds of effect in all clean runs: those of the writes in their order, any others, and the target's own.
func (m *Model) kinds() (kinds []string) {
	for _, w := range m.Writes {
		if slices.Max(countsOf(m.runs.all(), w.Kind)) > 0 {
			kinds = content.AppendNew(kinds, w.Kind)
		}
	}
	for _, run := range m.runs.all() {
		for _, s := range run.effects {
			kinds = content.AppendNew(kinds, s.Kind)
		}
	}
	for _, own := range m.Own {
		kinds = content.AppendNew(kinds, own.Kind)
	}
	return kinds
}

// leadsOn reports whether a write that is more than a notice waits for the last write of a kind.
// What a webhook sets off comes on top of what the delivery itself has to do.
func (m *Model) leadsOn(run *cleanRun, kind string) bool {
	for i, w := range slices.Backward(m.Writes) {
		if w.Kind != kind {
			continue
		}
		for j, later := range m.Writes {
			role := run.h.Setting.FactsOf(later.Kind).Role
			made := run.count(later.Kind) > 0 || (later.Free && !later.Update)
			if j > i && made && role != history.Notice && role != history.Optional && later.AfterWebhook == w.AfterWebhook && !m.Beside(i+1, j+1) {
				return true
			}
		}
		break
	}
	return false
}

// orLastWrite requires the run's last effect if nothing else is required, though it is optional or costs nothing.
func (run *cleanRun) orLastWrite(expect history.Expectations) history.Expectations {
	all := slices.DeleteFunc(slices.Concat(run.effects, run.free), func(s sample) bool { return s.request.Class != history.Write })
	if len(all) == 0 || slices.ContainsFunc(expect, func(e history.Expectation) bool { return e.Min > 0 }) {
		return expect
	}
	last := slices.MaxFunc(all, func(a, b sample) int { return a.effect.N - b.effect.N }).Kind
	switch i := slices.IndexFunc(expect, func(e history.Expectation) bool { return e.Kind == last }); {
	case i < 0:
		return append(expect, history.Expectation{Kind: last, Min: 1, Max: -1})
	case !expect[i].Stated:
		expect[i].Min = run.count(last)
	}
	return expect
}

// alike counts a run's effects of a kind that may be an earlier one done again. Nothing tells the target's own rows apart.
func (m *Model) alike(run *cleanRun, kind string, effects []history.CleanEffect) int {
	if m.isOwn(kind) {
		return max(0, run.count(kind)-1)
	}
	seen, alike := map[string]bool{}, 0
	for _, e := range effects {
		if e.Kind != kind {
			continue
		}
		likeness := m.likeness(e, run.h.Setting.Contract(e.Destination).FactsOf(kind))
		if seen[likeness] {
			alike++
		}
		seen[likeness] = true
	}
	return alike
}

// likeness is equal for effects that agree in all that follows the operation, in all that matters, and as notices in their texts.
func (m *Model) likeness(e history.CleanEffect, facts history.KindFacts) string {
	telling := map[string]string{}
	for _, f := range e.Follows {
		telling[f.Name] = fmt.Sprint(f.Number, f.Numbers, f.Carries)
	}
	for _, word := range e.Part {
		if _, follows := telling[word.Field]; follows {
			telling[word.Field] += " " + word.Text
		}
	}
	for name, value := range e.Params {
		_, follows := telling[name]
		isText := facts.Role == history.Notice && !content.IsNumber(value) && content.Covering(facts.Notes, name) == 0
		if (follows || isText || content.Covering(facts.Matters, name) > 0) && !m.runs.columns[column{e.Endpoint, content.Column(name)}].unsteady.Value {
			telling[name] += " " + value
		}
	}
	return fmt.Sprintf("%q %q", telling, e.Literal)
}

// inCopies returns stated expectations with each recipient's copy counted as one effect. A bound that fits the clean
// run's requests, and not its copies, was stated in whole mails, and so covers each one's recipients.
func (run *cleanRun) inCopies(stated history.Expectations) history.Expectations {
	expect := slices.Clone(stated)
	for i, e := range expect {
		requests, further := map[int]bool{}, 0
		for _, s := range run.effects {
			if s.Kind == e.Kind && s.effect.Recipient != "" && requests[s.request.N] {
				further++
			}
			requests[s.request.N] = true
		}
		copies := run.count(e.Kind)
		if e.Min == copies-further {
			expect[i].Min = copies
		}
		if copies-further <= e.Max && e.Max < copies {
			expect[i].Max += further
		}
	}
	return expect
}
