package check

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
)

// expectations returns which effects an operation calls for, given the clean runs of its parameter set.
// What the user stated stands, and only updates that it does not mention are added. Without that, each kind may
// occur as often as it did. A kind is required if the operation ends with it; others are optional, as in get-or-create.
func (l *Lesson) expectations(own []*cleanRun) []history.Expectation {
	expect := own[0].inCopies(l.stated)
	required := l.finalKinds()
	if !slices.ContainsFunc(required, func(kind string) bool { return own[0].count(kind) > 0 }) && len(own[0].free) == 0 {
		required = l.kinds()
	}
	required = append(required, own[0].owedKinds()...)
	for _, kind := range l.kinds() {
		if isListed(expect, kind) || (l.stated != nil && !l.isUpdate(kind)) {
			continue
		}
		counts := countsOf(own, kind)
		e := history.Expectation{Kind: kind, Max: slices.Max(counts)}
		if e.Max == 0 {
			e.Max = slices.Max(countsOf(l.runs(), kind))
		}
		if l.stated == nil && slices.Contains(required, kind) {
			e.Min = slices.Min(counts)
		}
		expect = append(expect, e)
	}
	if l.stated == nil {
		expect = own[0].orLastFree(expect)
	}
	return append(expect, l.ownExpectations(own)...)
}

func countsOf(runs []*cleanRun, kind string) []int {
	var counts []int
	for _, run := range runs {
		counts = append(counts, run.count(kind))
	}
	return counts
}

// kinds lists the kinds of effect in all clean runs, beginning with those of the writes in their order.
func (l *Lesson) kinds() []string {
	var kinds []string
	add := func(kind string) {
		if !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	for _, w := range l.Writes {
		if slices.Max(countsOf(l.runs(), w.Kind)) > 0 {
			add(w.Kind)
		}
	}
	for _, run := range l.runs() {
		for _, s := range run.effects {
			add(s.Kind)
		}
	}
	return kinds
}

func (l *Lesson) isUpdate(kind string) bool {
	return slices.ContainsFunc(l.runs(), func(run *cleanRun) bool {
		return slices.ContainsFunc(run.effects, func(s sample) bool { return s.Kind == kind && s.effect.Update })
	})
}

// finalKinds lists the kinds of the writes that, with some parameter set, no other write waits for.
// What a webhook sets off comes on top of what the delivery itself has to do, and so does what the payer pays.
func (l *Lesson) finalKinds() []string {
	var kinds []string
	for _, run := range l.runs() {
		for i, w := range l.Writes {
			final := run.count(w.Kind) > 0 && (w.AfterWebhook || !run.leadsToFree(w.Kind))
			for j := i + 1; j < len(l.Writes); j++ {
				later := l.Writes[j]
				if run.count(later.Kind) > 0 && later.AfterWebhook == w.AfterWebhook && !beside(l.Writes, i+1, j+1) {
					final = false
				}
			}
			if final {
				kinds = append(kinds, run.madeWith(w.Kind)...)
			}
		}
		for _, s := range run.effects {
			if s.request.ByPayer() {
				kinds = append(kinds, s.Kind)
			}
		}
	}
	return kinds
}

// madeWith lists a kind, and the others that its requests make too, as a subscription's makes its first payment.
func (run *cleanRun) madeWith(kind string) (kinds []string) {
	requests := map[*history.Request]bool{}
	for _, s := range run.effects {
		requests[s.request] = requests[s.request] || s.Kind == kind
	}
	for _, s := range run.effects {
		if requests[s.request] {
			kinds = append(kinds, s.Kind)
		}
	}
	return sortedSet(kinds)
}

// expectationOf returns the bounds of a kind. One that is not listed must not occur.
func expectationOf(expect []history.Expectation, kind string) history.Expectation {
	for _, e := range expect {
		if e.Kind == kind {
			return e
		}
	}
	return history.Expectation{Kind: kind}
}
