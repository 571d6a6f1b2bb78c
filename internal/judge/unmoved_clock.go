package judge

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
)

// dropMisled leaves out the findings that may be the work of a clock which stayed behind when time was moved.
func (j *Judgement) dropMisled(h *history.History) *Doubt {
	if !slices.ContainsFunc(h.Clocks, history.Clock.Misleads) || !slices.ContainsFunc(h.Marks, func(m history.Mark) bool { return m.At.Jumped > 0 }) {
		return nil
	}
	doubt := &Doubt{Reason: ClockBehind}
	j.Findings = slices.DeleteFunc(j.Findings, func(f Finding) bool {
		if f.afterJump() {
			doubt.Rules = append(doubt.Rules, f.Rule)
		}
		return f.afterJump()
	})
	j.Questions = slices.DeleteFunc(j.Questions, Question.afterJump)
	return doubt
}

// afterJump reports whether anything that a finding rests on came after the first jump.
// A finding about what the target said, or how it ended, rests on every claim.
func (f Finding) afterJump() bool {
	if f.Claim.At.Happened() || f.Rule == LostOperation || (f.Effect == nil && f.Attempts == nil) {
		return true
	}
	if f.Rule == MergedOperations {
		return f.Effect.At.Jumped > 0 || slices.ContainsFunc(f.Of.Deliveries, func(d history.Delivery) bool { return d.Began.Jumped > 0 })
	}
	return slices.ContainsFunc(f.Attempts, func(r *history.Request) bool { return r.Arrived.Jumped > 0 }) ||
		slices.ContainsFunc([]*history.Effect{f.Effect, f.Original}, func(e *history.Effect) bool {
			return e != nil && (e.Own() && e.At.Jumped > 0 || !e.Own() && f.Of.RequestOf(e).Arrived.Jumped > 0)
		})
}
