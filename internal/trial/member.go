package trial

import (
	"fmt"
	"net/http"
	"slices"
	"syscall"
	"time"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/process"
	"github.com/retrydrill/retrydrill/internal/target"
	"github.com/retrydrill/retrydrill/internal/wire"
)

// member is a worker in this trial. It has a listener of its own for each destination, so every request has a known sender.
type member struct {
	*target.Worker
	fronts []*wire.Front
	// killed is set until a step names the worker again. started is set once its long-lived processes have been up.
	killed, paused, started bool
}

const (
	setupWorker = "setup"
	maxRestarts = 20
)

// member returns the worker of that name, and makes it if there is none.
func (t *Trial) member(name string) *member {
	if i := slices.IndexFunc(t.members, func(m *member) bool { return m.Name == name }); i >= 0 {
		return t.members[i]
	}
	m := &member{}
	t.members = append(t.members, m)
	// A listener serves from the moment it is made, so the lock keeps its handler back until the member is whole.
	t.locked(func() { m.Worker = t.site.NewWorker(name, t.listen(m)) })
	return m
}

// listen gives a member its listeners. It needs the lock.
func (t *Trial) listen(m *member) (endpoints []target.Endpoint) {
	for _, d := range t.destinations {
		front, err := wire.NewFront(wire.Site{
			Handler:   http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { t.serve(m, d, w, r) }),
			Tunnel:    func(host string) bool { return t.answersFor(m, host) != nil },
			Authority: t.run.target.Authority,
		})
		if err != nil {
			t.failLocked(err)
			return append(endpoints, target.Endpoint{})
		}
		m.fronts, endpoints = append(m.fronts, front), append(endpoints, target.Endpoint{Name: d.contract.Name(), URL: front.URL()})
	}
	return endpoints
}

func (t *Trial) resolve(name string, sender *member) *member {
	switch name {
	case plan.Sender:
		return sender
	case plan.Other:
		return t.spare(sender)
	}
	return t.member(name)
}

// spare returns a worker that is free to take an action: the newest that is neither killed, paused nor held.
func (t *Trial) spare(not *member) *member {
	for _, m := range slices.Backward(t.members) {
		if m != not && m.Name != setupWorker && !m.killed && !m.paused && !view(t, func() bool { return t.holding(m) }) {
			return m
		}
	}
	for n := 0; ; n++ {
		name := string(rune('a' + n%26))
		if n >= 26 {
			name += fmt.Sprint(n / 26)
		}
		if !slices.ContainsFunc(t.members, func(m *member) bool { return m.Name == name }) {
			return t.member(name)
		}
	}
}

// ready starts a worker's long-lived processes unless they are up. One that has died is started again,
// as a supervisor would, except in the clean trial, where nothing gave it a reason.
func (t *Trial) ready(m *member) bool {
	if m.killed = false; !t.going() || m.Up() {
		return t.going()
	}
	if died := m.Died(); died != nil {
		if t.restarts++; t.clean || t.restarts > maxRestarts {
			t.fail(m.Blame(died))
			return false
		}
		t.mark(history.Noted, m.Name, "%v", died)
	}
	if err := m.Start(t.ctx); err != nil {
		t.fail(err)
		return false
	}
	m.started = true
	t.locked(func() { t.history.Setting.IdempotentTool, t.stirred = m.IdempotentTool(), time.Now() })
	t.mark(history.Started, m.Name, "started")
	return true
}

// supervise keeps the long-lived workers up, and reports whether any process is there to do further work.
func (t *Trial) supervise() bool {
	if !t.config.Target.LongLived() {
		// Commands that reply pending and yet get done have a worker that the harness does not see, such as a daemon.
		unseen := (t.run.Baseline.Background && !t.run.Baseline.NeedsRecover) ||
			(t.clean && view(t, func() bool { return t.accepted(1) }))
		return unseen || t.activity() != process.Gone
	}
	for _, m := range t.members {
		if m.started && !m.killed && !m.paused {
			t.ready(m)
		}
	}
	return t.ready(t.spare(nil))
}

func (t *Trial) activity() process.Activity {
	activity := process.Gone
	for _, m := range t.members {
		if !m.paused {
			activity = max(activity, m.Look().Activity)
		}
	}
	return activity
}

func (t *Trial) kill(m *member) {
	t.mark(history.Killed, m.Name, "SIGKILL")
	t.stop(m)
}

// stop ends a worker, and returns once its actions have ended too.
func (t *Trial) stop(m *member) {
	m.Stop()
	m.killed = true
	t.locked(func() {
		m.paused, t.stirred = false, time.Now()
		for _, trap := range t.traps {
			trap.orphaned = trap.orphaned || trap.sender == m
		}
		for _, c := range t.calls {
			if c.member == m {
				c.cancel()
			}
		}
	})
	for t.going() && t.busy(m) {
		t.wait(tick)
	}
}

// terminate gives a worker time to wind down, and kills one that only waits, as an orchestrator would in the end.
func (t *Trial) terminate(m *member) {
	const grace, waiting = 10 * time.Second, time.Second
	t.mark(history.Terminated, m.Name, "SIGTERM")
	t.signal(m, syscall.SIGTERM)
	var v vigil
	for began := time.Now(); t.going() && (m.Look().Activity != process.Gone || t.busy(m)); t.wait(tick) {
		if time.Since(began) > grace || v.waited(t) > waiting {
			t.mark(history.Killed, m.Name, "SIGKILL, as it did not end")
			break
		}
	}
	t.stop(m)
}

func (t *Trial) busy(m *member) bool {
	return view(t, func() bool { return slices.ContainsFunc(t.calls, func(c *call) bool { return c.member == m }) })
}

func (t *Trial) pause(m *member) {
	t.signal(m, syscall.SIGSTOP)
	t.locked(func() { m.paused = true })
	t.mark(history.Paused, m.Name, "SIGSTOP")
}

func (t *Trial) resume(m *member) {
	if m.paused {
		t.mark(history.Resumed, m.Name, "SIGCONT")
		t.locked(func() { m.paused, t.stirred = false, time.Now() })
		t.signal(m, syscall.SIGCONT)
	}
}

func (t *Trial) signal(m *member, signal syscall.Signal) {
	if err := m.Signal(signal); err != nil {
		t.fail(err)
	}
}
