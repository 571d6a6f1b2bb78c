package drill

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestTheLikeliestJobsComeFirstInEachRound(t *testing.T) {
	var queue []*job
	add := func(repeat int, v Variant) {
		queue = append(queue, &job{Variant: &v, repeat: repeat, scenario: v.Name})
	}
	add(1, Variant{Name: "clean"})
	add(1, Variant{Name: "rare"})
	add(1, Variant{Name: "kill", Rank: 2})
	for _, name := range []string{"reset", "reset-write-2", "reset-write-3"} {
		add(1, Variant{Name: name, Rank: 1})
	}
	add(1, Variant{Name: "skipped", Skip: "it cannot apply"})
	add(2, Variant{Name: "reset again", Rank: 1})

	likeliestFirst(queue)
	var names []string
	for _, j := range queue {
		names = append(names, j.Name)
	}
	NewWithT(t).Expect(names).To(HaveExactElements("clean", "skipped", "reset", "kill", "reset-write-2", "reset-write-3", "rare", "reset again"))
}

func TestATrialThatWaitsLeavesItsTurnToAnother(t *testing.T) {
	waiting := 0
	g, s := NewWithT(t), newSlots(3, 2, func() int { return waiting })
	release := s.take()
	s.take()
	g.Expect(s.tryToTake()).To(BeFalse(), "two are at work")
	waiting = 2
	g.Expect(s.tryToTake()).To(BeTrue())
	g.Expect(s.tryToTake()).To(BeFalse(), "there are three")
	release()
	g.Expect(s.tryToTake()).To(BeTrue())
}
