package trial

import (
	"fmt"
	"slices"
	"time"

	"github.com/retrydrill/retrydrill/internal/process"
)

// tick is how often the driver looks at what raises no event: processes and deadlines.
const tick = 20 * time.Millisecond

// wait returns when the shared state has changed, or after a while.
func (t *Trial) wait(longest time.Duration) {
	timer := time.NewTimer(longest)
	defer timer.Stop()
	select {
	case <-t.changed:
	case <-timer.C:
	case <-t.ctx.Done():
	}
}

// scene is what the driver sees at one instant.
type scene struct {
	// contended is set while the harness keeps a worker from going on.
	contended bool
	// free lists the actions that nothing of the harness's holds up.
	free []*call
	open int
	// reached is the latest seq at which a request came to a hold.
	reached, answered int
	faulted           time.Time
}

func (t *Trial) scene() scene {
	return view(t, func() scene {
		s := scene{open: t.open, answered: t.answered, faulted: t.faulted}
		s.contended = t.storeDown || slices.ContainsFunc(t.members, func(m *member) bool { return m.paused })
		for _, trap := range t.traps {
			if trap.blocking() {
				s.contended, s.reached = true, max(s.reached, trap.reached)
			}
		}
		for _, c := range t.calls {
			// A target that works in the background replies whatever becomes of its request, and a kill must not outrun that reply.
			if !c.member.paused && (t.run.Baseline.Background || !slices.ContainsFunc(t.traps, func(trap *trap) bool {
				return trap.blocking() && trap.sender == c.member && c.seq < trap.reached
			})) {
				s.free = append(s.free, c)
			}
		}
		return s
	})
}

// drain waits until every action and request has ended. While a worker is held up, another may be waiting for it,
// so drain also returns once the others have had three attempts answered or are seen to wait.
// Prompted says that the step may have set off work that no open action stands for.
func (t *Trial) drain(prompted bool) {
	start, began, relieved := t.scene(), time.Now(), false
	start.reached = t.lastReached
	limit := time.Duration(t.config.Timeouts.Action)
	var v vigil
	for t.going() {
		s := t.scene()
		waited := min(time.Since(began), time.Since(s.faulted))
		switch {
		case s.contended:
			if !t.yielded(start, s, prompted, &v) && time.Since(began) < limit/3 {
				break
			}
			t.lastReached = max(t.lastReached, s.reached)
			if !t.followHold() {
				return
			}
			start, began, v = t.scene(), time.Now(), vigil{}
			start.reached = t.lastReached
			continue
		case len(s.free) == 0 && s.open == 0:
			return
		case waited > limit/3 && !relieved:
			if relieved = true; t.relieve() {
				began = time.Now()
			}
		case waited > limit && len(s.free) > 0:
			c := s.free[0]
			t.fail(c.member.Blame(fmt.Errorf("%s hangs: worker %s did not finish it within %s (timeouts.action)",
				c.what, c.member.Name, t.config.Timeouts.Action)))
		case waited > limit:
			return // a client that does not read its response
		}
		t.wait(tick)
	}
}

// yielded reports whether the workers that are not held up have done all that they will do.
func (t *Trial) yielded(start, s scene, prompted bool, v *vigil) bool {
	const enoughAttempts = 3
	unseen := prompted && t.run.Baseline.Background && s.reached <= start.reached
	if s.open > 0 {
		return false
	}
	if (len(s.free) == 0 && !unseen) || s.answered-start.answered >= enoughAttempts+t.earlierWrites() {
		return true
	}
	// A worker that takes a while to get going in the clean run is not waiting when it does so here.
	patience := t.run.Baseline.Lead*3/2 + 200*time.Millisecond
	if unseen || view(t, func() bool { return t.storeDown }) {
		patience = max(patience, time.Duration(t.config.Timeouts.Watch))
	}
	return v.waited(t) > patience
}

// earlierWrites is how many attempts a second worker may need just to reach the held write.
func (t *Trial) earlierWrites() int { return max(0, len(t.run.Baseline.Writes)-1) }

// followHold takes the then steps of a hold that has been reached, releases it, and reports whether there was one.
func (t *Trial) followHold() bool {
	for _, hold := range t.holds {
		if hold.Then == nil || hold.followed || !view(t, hold.held) {
			continue
		}
		hold.followed = true
		for _, step := range hold.Then {
			t.take(step, hold.sender)
		}
		// The request of a worker that was killed goes no further: one that outlives its sender is a late request.
		t.lift(hold, !view(t, func() bool { return hold.orphaned }))
		return true
	}
	return false
}

// relieve ends what a blocked action may rightly be waiting for, and reports whether there was any such thing:
// a late request, a lagging look-up, or the lease of a worker that was killed.
func (t *Trial) relieve() bool {
	relieved := t.liftAll(func(*trap) bool { return true })
	t.locked(func() { relieved, t.lagging = relieved || t.lagging, false })
	return (slices.ContainsFunc(t.members, func(m *member) bool { return m.killed }) && t.outlastLease()) || relieved
}

// vigil measures for how long the workers have been asleep since anything last happened.
// Time in which a worker wants the CPU does not count, so a loaded machine only makes it slower.
type vigil struct {
	looked, stirred time.Time
	asleep          time.Duration
}

func (v *vigil) waited(t *Trial) time.Duration {
	if stirred := view(t, func() time.Time { return t.stirred }); v.looked.IsZero() || !stirred.Equal(v.stirred) {
		*v = vigil{looked: time.Now(), stirred: stirred}
	}
	if time.Since(v.looked) < tick/2 {
		return v.asleep
	}
	interval := min(time.Since(v.looked), 2*tick)
	v.looked = time.Now()
	switch t.activity() {
	case process.Asleep:
		v.asleep += interval
	case process.Opaque, process.Gone:
		v.asleep += interval / 3
	case process.Busy:
	}
	return v.asleep
}
