package reports

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/internal/history"
)

func (s *script) read(ids ...string) *script {
	r := history.Reading{Operation: 1, Kind: "transfer", Began: s.tick(), Ended: s.tick(), Count: len(ids)}
	for _, id := range ids {
		r.Rows = append(r.Rows, history.Row{ID: id, Text: id})
	}
	s.AddReading(r)
	return s
}

func TestPageGivesOwnEffectsALane(t *testing.T) {
	s := newScript()
	s.Setting.Contracts, s.Setting.Own = nil, []history.OwnKind{{Kind: "transfer"}}
	s.deliver("a").reply(history.Confirmed).read("t1").deliver("a").reply(history.Confirmed).read("t1", "<b>t2</b>").read("t1")
	b := open(t, written(t, reportOf(s.trial("redelivery", "same-worker", violation("duplicate-effect", "not-remembered")))))
	b.visit("#trial=redelivery/same-worker")
	b.texts(".trial[open] .lanes > span").Should(HaveExactElements(ContainSubstring("a"), ContainSubstring("network"), ContainSubstring("own effects")))
	b.texts(".trial[open] .note.effect").Should(ConsistOf(MatchRegexp(`(?i)^● read transfer t1$`)))
	b.texts(".trial[open] .note.extra").Should(ConsistOf("▲ DUPLICATE transfer <b>t2</b>"))
	b.texts(".trial[open] .event.gone .note").Should(ConsistOf(MatchRegexp(`(?i)^○ gone transfer <b>t2</b>$`)))
}
