package check

import (
	"slices"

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

// Lesson is what Evidence shows.
type Lesson struct {
	// Writes and Expect are those of the first parameter set.
	Writes []history.CleanWrite
	Expect []history.Expectation
	// SendsParams is set if another amount and text change what reaches a destination.
	SendsParams bool

	stated []history.Expectation
	// first holds the runs of the first set, and others one run of each other set.
	first, others []*cleanRun
	// repeating lists the endpoints at which the target makes a duplicate by itself.
	repeating []history.Endpoint
	sets      []history.CleanSet
	assumed   []string
	own       []history.OwnKind
}

// Learn reads the evidence. Stated is the config's expect, or nil.
func Learn(evidence Evidence, stated []history.Expectation) *Lesson {
	l := &Lesson{stated: stated}
	for _, h := range evidence.Clean {
		run := readCleanRun(h)
		run.setAside(stated)
		if len(l.first) == 0 || run.params == l.first[0].params {
			l.first = append(l.first, run)
		} else {
			l.others = append(l.others, run)
		}
	}
	l.repeating = slices.DeleteFunc(l.first[0].endpoints(), func(e history.Endpoint) bool { return !sentTwice(l.first, e) })
	for _, run := range l.runs() {
		run.dropRepeats(l.repeating, stated)
	}
	l.Writes, l.own = inOrder(l.writes(), evidence), l.ownKinds()
	l.Expect = l.expectations(l.first)
	l.sets = []history.CleanSet{l.set(l.first)}
	for _, run := range l.others {
		l.sets = append(l.sets, l.set([]*cleanRun{run}))
	}
	l.SendsParams, l.assumed = l.sendsParams(), append(l.assumedKinds(), l.assumedOwnKinds()...)
	return l
}

func (l *Lesson) runs() []*cleanRun { return slices.Concat(l.first, l.others) }

// FirstSet returns the parameters of the first clean run.
func (l *Lesson) FirstSet() history.Params { return l.first[0].params }

// Apply puts what was learned into a trial's setting.
func (l *Lesson) Apply(s *history.Setting) {
	s.Writes, s.Expect, s.Sets = l.Writes, l.Expect, slices.Clip(l.sets)
	s.Inferred, s.Assumed, s.Own = l.stated == nil, l.assumed, l.own
}

// Set reads the clean run of a further parameter set.
func (l *Lesson) Set(h *history.History) history.CleanSet {
	run := readCleanRun(h)
	run.setAside(l.stated)
	run.dropRepeats(l.repeating, l.stated)
	return l.set([]*cleanRun{run})
}

func (l *Lesson) set(runs []*cleanRun) history.CleanSet {
	run := runs[0]
	set := history.CleanSet{Params: run.params, Effects: []history.CleanEffect{}}
	if expect := l.expectations(runs); !slices.Equal(expect, l.Expect) {
		set.Expect = expect
	}
	for _, endpoint := range run.endpoints() {
		var inFirst [][]map[string]string
		for _, first := range l.first {
			inFirst = append(inFirst, first.paramsAt(endpoint))
		}
		places, roles := namingPlaces(inFirst), l.roles(run, endpoint)
		for _, s := range run.at(endpoint) {
			clean := history.CleanEffect{
				Endpoint: endpoint, Part: partName(s.params, places), Batch: s.effect.Params != nil, AfterWebhook: s.afterWebhook,
			}
			for _, role := range roles {
				if field, follows := role.field(s.params[role.name]); follows {
					clean.Follows = append(clean.Follows, field)
				}
			}
			clean.Beyond = l.beyond(clean)
			set.Effects = append(set.Effects, clean)
		}
	}
	return set
}

// sendsParams compares the first set with the one that differs from it only in its amount and text.
func (l *Lesson) sendsParams() bool {
	first := l.first[0]
	for _, e := range l.sets[0].Effects {
		if slices.ContainsFunc(e.Follows, func(f history.Field) bool { return slices.Contains(f.Carries, textVariable) }) {
			return true
		}
	}
	i := slices.IndexFunc(l.others, func(run *cleanRun) bool { return run.params.Email == first.params.Email })
	if i < 0 {
		return false
	}
	for _, e := range l.sets[0].Effects {
		for _, f := range e.Follows {
			// A text with an id in it may also hold something that changes by itself.
			comparable := len(f.Numbers) > 0 || l.stable(e.Endpoint, f.Name)
			if comparable && !slices.Equal(first.values(e.Endpoint, f.Name), l.others[i].values(e.Endpoint, f.Name)) {
				return true
			}
		}
	}
	return false
}

// assumedKinds lists the kinds of which the first set made several that are alike in all that follows the operation.
func (l *Lesson) assumedKinds() []string {
	if l.stated != nil {
		return nil
	}
	var kinds []string
	for _, endpoint := range l.repeating {
		kinds = append(kinds, endpoint.Kind)
	}
	var seen []string
	for _, e := range l.sets[0].Effects {
		if content := followingContent(e); slices.Contains(seen, content) {
			kinds = append(kinds, e.Kind)
		} else {
			seen = append(seen, content)
		}
	}
	return sortedSet(kinds)
}
