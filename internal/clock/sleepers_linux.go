//go:build amd64 || arm64

package clock

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/retrydrill/retrydrill/internal/process"
)

// sleeper is a thread in a wait that has to be ended for it, at a time by the program's clock.
type sleeper struct {
	wait
	timer *time.Timer
}

// noteDeadline is given a wait until a time that the program took from its moved clock. The kernel would end it late.
func (p *Programs) noteDeadline(tid int, c call) {
	if p.ahead == 0 {
		return
	}
	if w, timed := waitIn(tid, c, p.ahead); timed {
		p.schedule(tid, w, w.deadline-monotonic(p.ahead))
	}
}

// findSleepers notes the timed waits of a process that is about to be moved. A timeout counts from when it was first seen.
func (p *Programs) findSleepers(pid int, ahead time.Duration, earlier map[int]*sleeper) {
	for _, tid := range process.ThreadsOf(pid) {
		known := earlier[tid]
		switch w, state := lookAt(tid, ahead); {
		case state == timed && known != nil && known.continues(w):
			p.sleepers[tid] = &sleeper{wait: known.wait}
		case state == timed:
			p.sleepers[tid] = &sleeper{wait: w}
		case state == unknown && known != nil && known.absolute:
			p.sleepers[tid] = &sleeper{wait: known.wait}
		}
	}
}

// NextTimer returns the time until the first of the waits ends that last longer than some time, or 0.
func (p *Programs) NextTimer(longerThan time.Duration) (in time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, s := range p.sleepers {
		if left := s.deadline - monotonic(p.ahead); left > 0 && s.deadline-s.seen > longerThan && (in == 0 || left < in) {
			in = left
		}
	}
	return in
}

// Wake fires the timers that have run out, in the order of their deadlines. The others are fired when they do.
func (p *Programs) Wake() {
	p.mu.Lock()
	defer p.mu.Unlock()
	byDeadline := func(a, b int) int { return cmp.Compare(p.sleepers[a].deadline, p.sleepers[b].deadline) }
	for _, tid := range slices.SortedFunc(maps.Keys(p.sleepers), byDeadline) {
		if s := p.sleepers[tid]; s.timer == nil {
			p.visit(tid, s, 0)
		}
	}
}

func (p *Programs) schedule(tid int, w wait, in time.Duration) {
	if earlier := p.sleepers[tid]; earlier != nil && earlier.timer != nil {
		earlier.timer.Stop()
	}
	s := &sleeper{wait: w}
	p.sleepers[tid], s.timer = s, time.AfterFunc(in, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.sleepers[tid] == s {
			p.visit(tid, s, in)
		}
	})
}

// visit ends a sleeper's wait if it is due, and the thread is still in it. Since is the time since the last visit.
func (p *Programs) visit(tid int, s *sleeper, since time.Duration) {
	const soonest, latest = time.Millisecond, 100 * time.Millisecond
	if left := s.deadline - monotonic(p.ahead); left > 0 {
		p.schedule(tid, s.wait, left)
		return
	}
	delete(p.sleepers, tid)
	switch w, state := lookAt(tid, p.ahead); {
	case state == unknown && s.absolute: // it may be on its way into the wait, or stopped in it
		p.schedule(tid, s.wait, min(max(2*since, soonest), latest))
	case state != timed:
	case w.absolute && w.deadline > monotonic(p.ahead):
		p.schedule(tid, w, w.deadline-monotonic(p.ahead))
	case w.absolute || s.continues(w):
		ended, err := wake(tid, w, p.ahead)
		if p.fail(tid, err); !ended && err == nil && w.absolute {
			p.schedule(tid, w, soonest)
		}
	}
}

func (p *Programs) forgetSleepers() {
	for _, s := range p.sleepers {
		if s.timer != nil {
			s.timer.Stop()
		}
	}
	p.sleepers = map[int]*sleeper{}
}
