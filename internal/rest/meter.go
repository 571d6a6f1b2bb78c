package rest

import (
	"slices"
	"time"

	"github.com/retrydrill/retrydrill/internal/process"
)

// Span is a stretch of time as the workers had it. Time in which they wanted a CPU and had none counts only in Wall.
type Span struct {
	// Lived is the time that they slept or ran, and Asleep the time in which all their threads were blocked.
	Lived, Asleep, Wall time.Duration
	// Skipped is how far their clocks were moved meanwhile to fire their timers.
	Skipped time.Duration
}

// Felt is the time that has passed for the workers' timers, without what a loaded machine added.
func (s Span) Felt() time.Duration { return s.Lived + s.Skipped }

// starvation is how many times longer than its limit a wait may last by the wall clock.
const starvation = 10

// over reports whether the workers have had this much time, or would not get it in a bearable while.
func (s Span) over(limit time.Duration) bool { return s.Lived > limit || s.starved(limit) }

func (s Span) starved(limit time.Duration) bool { return s.Wall > starvation*limit }

// longestGap is the most that two looks can vouch for. A longer gap means that the harness itself did not run.
const longestGap = 250 * time.Millisecond

// Meter adds up looks at the workers. Its zero value is ready for use.
type Meter struct {
	last     process.Look
	readings []reading
	skips    []skip
}

type skip struct {
	at time.Time
	by time.Duration
}

// Skip notes that the workers' clocks were moved.
func (m *Meter) Skip(at time.Time, by time.Duration) { m.skips = append(m.skips, skip{at, by}) }

// reading holds the totals up to a time.
type reading struct {
	at            time.Time
	lived, asleep time.Duration
}

// Looked returns the time of the latest look.
func (m *Meter) Looked() time.Time {
	if len(m.readings) == 0 {
		return time.Time{}
	}
	return m.readings[len(m.readings)-1].at
}

// Add takes a look at all the workers.
func (m *Meter) Add(at time.Time, look process.Look) {
	next := reading{at: at}
	if len(m.readings) > 0 {
		previous := m.readings[len(m.readings)-1]
		gap := min(at.Sub(previous.at), longestGap)
		// Each look speaks for its half of the gap.
		first, second := idleness(m.last.Activity, gap/2), idleness(look.Activity, gap/2)
		ran := max(0, look.CPU-m.last.CPU)
		next.lived = previous.lived + min(gap, first.Lived+second.Lived+ran)
		next.asleep = previous.asleep + first.Asleep + second.Asleep
	}
	m.last, m.readings = look, append(m.readings, next)
}

// idleness is how much of a stretch the workers lived through without running.
func idleness(activity process.Activity, stretch time.Duration) Span {
	switch activity {
	case process.Asleep:
		return Span{Lived: stretch, Asleep: stretch}
	case process.Busy:
		return Span{}
	}
	// Work that cannot be seen, as in a container, gets three times as long before it counts as waiting.
	return Span{Lived: stretch, Asleep: stretch / 3}
}

// Since returns the time from a start to the latest look.
func (m *Meter) Since(start time.Time) Span {
	var skipped time.Duration
	for _, s := range m.skips {
		if s.at.After(start) {
			skipped += s.by
		}
	}
	i, _ := slices.BinarySearchFunc(m.readings, start, func(r reading, t time.Time) int { return r.at.Compare(t) })
	if i == len(m.readings) {
		return Span{Skipped: skipped}
	}
	// The gap in which the start lies is left out: its first look was at something else.
	first, last := m.readings[i], m.readings[len(m.readings)-1]
	return Span{Lived: last.lived - first.lived, Asleep: last.asleep - first.asleep, Wall: last.at.Sub(start), Skipped: skipped}
}
