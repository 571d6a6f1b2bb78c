package judge

import (
	"maps"
	"slices"

	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/history"
)

// Answer is what the config or a contract would say to settle a Question. It has one of its three parts.
type Answer struct {
	Expect *history.Expectation
	// Matters or Ignore has one field of one kind.
	Matters, Ignore history.FieldLists
	// Role is that of the question's kind.
	Role history.Role
}

// read judges a history under each reading of its open questions. A violation counts if every reading has it,
// and a question is asked if its answer decides one.
func read(h *history.History, accounts []*attribute.Account, tie attribute.Tie) (findings []Finding, asked, waived []Question) {
	asIs := apply(accounts)
	open := questionsOf(accounts, asIs)
	// Every question but the one with that index gets its harmless answer.
	under := func(harmful int) []Finding {
		answered := *h
		for i, q := range open {
			if i == harmful {
				answered.Setting = amend(answered.Setting, q.Kind, q.Harmful)
			} else if q.Topic != AlikeEffects { // if all are meant, the counts of each parameter set stand
				answered.Setting = amend(answered.Setting, q.Kind, q.Harmless)
			}
		}
		shared := attribute.Share(&answered, tie)
		// Once a kind is known to undo another, its amount may be the next question.
		for _, a := range shared {
			for _, next := range aboutUndos(a) {
				if slices.ContainsFunc(open, func(q Question) bool { return q.Topic == MayUndo && q.Kind == next.Kind }) {
					answered.Setting = amend(answered.Setting, next.Kind, next.Harmless)
					return apply(attribute.Share(&answered, tie))
				}
			}
		}
		return apply(shared)
	}
	harmless := asIs
	if len(open) > 0 {
		harmless = under(-1)
	}
	waivers := keep(h.Setting.Excuses, func(e history.Excuse) bool { return !e.Known() })
	counting := func(all []Finding) []Finding {
		return keep(excused(all, waivers), func(f Finding) bool { return f.violates() && f.Excuse == nil })
	}
	findings = slices.Clone(harmless)
	for i, q := range open {
		harmful := under(i)
		if q.waived(waivers) {
			waived = append(waived, q)
		} else if !slices.EqualFunc(counting(harmless), counting(harmful), Finding.sameHarm) {
			asked = append(asked, q)
			findings = keep(findings, func(f Finding) bool { return q.Topic == AlikeEffects || slices.ContainsFunc(harmful, f.sameHarm) })
		}
	}
	// No answer has been given, so a finding is told as the config stands where it can be, and so are the warnings.
	for _, f := range asIs {
		if i := slices.IndexFunc(findings, f.sameHarm); i >= 0 {
			findings[i] = f
		} else if len(asked) == 0 && !f.violates() {
			findings = append(findings, f)
		}
	}
	return append(keep(findings, Finding.violates), keep(findings, func(f Finding) bool { return !f.violates() })...), asked, waived
}

func (f Finding) sameHarm(other Finding) bool {
	perKind := f.Rule == DuplicateEffect || f.Rule == WrongEffect || f.Rule == FalseSuccess
	return f.Rule == other.Rule && f.Severity == other.Severity && (!perKind || f.Kind == other.Kind) &&
		f.Of.N == other.Of.N && f.Of.Revision == other.Of.Revision
}

// amend returns the setting that a trial would have had with an answer in its config.
func amend(s history.Setting, kind string, answer Answer) history.Setting {
	s.Matters, s.Ignore = joined(s.Matters, answer.Matters), joined(s.Ignore, answer.Ignore)
	if answer.Expect != nil {
		state := func(all history.Expectations) history.Expectations {
			learned, _ := all.Of(kind)
			stated := *answer.Expect
			stated.Stated = true
			stated.Prepares = learned.Prepares && slices.ContainsFunc(s.Own, func(own history.OwnKind) bool { return own.Kind == kind })
			return append(keep(all, func(e history.Expectation) bool { return e.Kind != kind }), stated)
		}
		s.Expect, s.Sets = state(s.Expect), slices.Clone(s.Sets)
		for i, set := range s.Sets {
			if set.Expect != nil {
				s.Sets[i].Expect = state(set.Expect)
			}
		}
	}
	if answer.Role != "" {
		facts := s.FactsOf(kind)
		facts.Role = answer.Role
		s.Contracts = append(slices.Clone(s.Contracts), history.Contract{Kinds: []history.KindFacts{facts}})
	}
	return s
}

func joined(lists, more history.FieldLists) history.FieldLists {
	all := history.FieldLists{}
	maps.Copy(all, lists)
	for kind, fields := range more {
		all[kind] = slices.Concat(all[kind], fields)
	}
	return all
}
