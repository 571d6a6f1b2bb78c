package explain

import (
	"cmp"
	"slices"

	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/judge"
	"github.com/retrydrill/retrydrill/internal/result"
)

// Advice is what a protocol's package knows of its own findings. It may leave out any part.
type Advice struct {
	// Speaks reports whether a destination is the protocol's, and Store names its statements.
	Speaks func(history.Contract) bool
	Store  func(history.Store) bool
	// Words replaces, by cause, the explanations of findings that are all about its requests or its statements.
	// An empty text stays as it is.
	Words map[string]Words
	// Unkeyed is the fix for a duplicate, where the general one would speak of keys.
	Unkeyed string
	// Fate says what became of one of its requests, given what that made. It is empty where the words for any request will do.
	Fate func(*history.History, *history.Request, history.Effect) string
	// ReadOnly lists the codes with which its store refuses a write.
	ReadOnly []string

	// WhyResent tells why a second attempt was made, where its requests show that beyond doubt.
	// WhyRerun is asked only if no sign in the attempts themselves tells. WhyRow is WhyRerun for a row too many.
	WhyResent, WhyRerun func(a *attribute.Account, first, second *history.Request) Explanation
	WhyRow              func(*attribute.Account, history.Reading) Explanation
	// WhyMissing tells why an effect was missing at a confirmation, with the attempt that shows it.
	WhyMissing func(judge.Finding) (Explanation, *history.Request)
	// Amend has the last word on any finding.
	Amend func(judge.Finding, *result.Finding)
}

// Words are the likely cause and the fix.
type Words struct{ Inferred, Mend string }

// Explanation is why a finding came about, and what to do. The zero Explanation is none.
type Explanation = explanation

// Because returns an Explanation, whose cause is a short id.
func Because(cause, inferred, mend string) Explanation { return explanation{cause, inferred, mend} }

var advisers []Advice

// Advise adds a protocol's advice. It is for a package's init function.
func Advise(advice Advice) { advisers = append(advisers, advice) }

// adviceAt returns that of a destination's protocol, or the zero Advice.
func (a account) adviceAt(destination string) Advice {
	contract := a.H.Setting.Contract(destination)
	if i := slices.IndexFunc(advisers, func(advice Advice) bool { return advice.Speaks != nil && advice.Speaks(contract) }); i >= 0 {
		return advisers[i]
	}
	return Advice{}
}

// askAdvisers returns the first explanation that one of them has.
func askAdvisers(ask func(Advice) Explanation) (why Explanation) {
	for _, advice := range advisers {
		why = cmp.Or(why, ask(advice))
	}
	return why
}

func (a account) whyResent(first, second *history.Request) Explanation {
	return askAdvisers(func(advice Advice) (why Explanation) {
		if advice.WhyResent != nil {
			why = advice.WhyResent(a.Account, first, second)
		}
		return why
	})
}

func (a account) whyRerun(first, second *history.Request) Explanation {
	return askAdvisers(func(advice Advice) (why Explanation) {
		if advice.WhyRerun != nil {
			why = advice.WhyRerun(a.Account, first, second)
		}
		return why
	})
}

func (a account) whyRow(r history.Reading) Explanation {
	return askAdvisers(func(advice Advice) (why Explanation) {
		if advice.WhyRow != nil {
			why = advice.WhyRow(a.Account, r)
		}
		return why
	})
}

func whyMissing(f judge.Finding) (why Explanation, shownBy *history.Request) {
	for _, advice := range advisers {
		if advice.WhyMissing != nil && shownBy == nil {
			why, shownBy = advice.WhyMissing(f)
		}
	}
	return why, shownBy
}

// advise puts a finding into the terms of the protocol that all its requests came by or, if it has none, that any would have.
func (a account) advise(found judge.Finding, f *result.Finding) {
	var destinations []string
	for _, n := range f.Requests {
		destinations = append(destinations, a.H.Request(n).Destination)
	}
	for _, contract := range a.H.Setting.Contracts {
		if len(f.Requests) == 0 {
			destinations = append(destinations, contract.Name)
		}
	}
	if destinations = content.Set(destinations); len(destinations) == 1 {
		words := a.adviceAt(destinations[0]).Words[f.Cause]
		f.Inferred, f.Mend = cmp.Or(words.Inferred, f.Inferred), cmp.Or(words.Mend, f.Mend)
	}
	for _, advice := range advisers {
		if advice.Amend != nil {
			advice.Amend(found, f)
		}
	}
}
