package trial

import (
	"fmt"
	"maps"
	"slices"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/process"
	"github.com/retrydrill/retrydrill/internal/target"
)

// worker is a replica of the target, and what the trial has done to it.
type worker struct {
	*target.Worker
	// killed is set until a step names the worker again. started is set once its long-lived processes have been up.
	killed, started bool
	// paused is set by a step. frozen is set by a careful try, for as long as the worker's request is held.
	paused, frozen bool
}

func (w *worker) isSetup() bool { return w.Name == history.SetupWorker }

// usable reports whether the harness may give the worker something to do of its own accord.
func (w *worker) usable() bool { return !w.isSetup() && !w.killed && !w.paused && !w.frozen }

// roster is a trial's workers, the oldest first.
type roster struct {
	all      []*worker
	restarts int
}

func (r *roster) any(match func(*worker) bool) bool { return slices.ContainsFunc(r.all, match) }

// newest returns the last worker that matches, or nil.
func (r *roster) newest(match func(*worker) bool) *worker {
	for _, w := range slices.Backward(r.all) {
		if match(w) {
			return w
		}
	}
	return nil
}

func (r *roster) named(name string) *worker {
	return r.newest(func(w *worker) bool { return w.Name == name })
}

func (r *roster) freeName() string {
	const letters = 26
	for n := 0; ; n++ {
		name := string(rune('a' + n%letters))
		if n >= letters {
			name += fmt.Sprint(n / letters)
		}
		if r.named(name) == nil {
			return name
		}
	}
}

// look tells what the workers that can run are doing.
func (r *roster) look() (look process.Look) {
	for _, w := range r.all {
		if !w.paused && !w.frozen {
			look = look.With(w.Look())
		}
	}
	return look
}

// haveChildren reports whether a command has left a process running. It is asked when no command runs.
func (r *roster) haveChildren() bool {
	return r.any(func(w *worker) bool { return !w.isSetup() && w.HasCommands() })
}

// worker returns the worker of that name, and makes it if there is none.
func (d *driver) worker(name string) *worker {
	if w := d.workers.named(name); w != nil {
		return w
	}
	w := &worker{Worker: d.site.NewWorker(name, d.listen(name, d.gates))}
	for _, role := range d.config.Target.Start {
		if role.Name != "" && !w.isSetup() {
			w.Lead(role.Name, d.listen(name, peer.ForRole(role.Name, d.gates)))
		}
	}
	d.workers.all = append(d.workers.all, w)
	return w
}

// listen opens a way in to every peer, and returns the variables that lead there.
func (d *driver) listen(worker string, gates peer.Gates) config.Variables {
	variables := config.Variables{}
	for _, p := range d.peers {
		env, err := p.Listen(worker, gates)
		d.failOn(err)
		maps.Copy(variables, env)
	}
	return variables
}

func (d *driver) resolve(name string) *worker {
	switch name {
	case plan.Sender:
		return d.holds.sender
	case plan.Other:
		return d.spare(d.holds.sender)
	}
	return d.worker(name)
}

// spare returns a worker that is free to take an action, and makes one if none is.
func (d *driver) spare(not *worker) *worker {
	view := d.gates.Look()
	return d.newestOrNew(func(w *worker) bool { return w != not && w.usable() && !view.Holds(w.Name) })
}

// respondent returns the worker to put the harness's own questions to. Unlike spare, it makes no new one for a
// request that has just been held: starting that would delay the next step.
func (d *driver) respondent() *worker { return d.newestOrNew((*worker).usable) }

func (d *driver) newestOrNew(match func(*worker) bool) *worker {
	if w := d.workers.newest(match); w != nil {
		return w
	}
	return d.worker(d.workers.freeName())
}

const maxRestarts = 20

// ready starts a worker's long-lived processes unless they are up. One that has died is started again,
// as a supervisor would, except in a clean run, where nothing gave it a reason.
func (d *driver) ready(w *worker) {
	w.killed = false
	if !d.going() || w.Up() {
		return
	}
	if died := w.Died(); died != nil {
		d.workers.restarts++
		if d.clean || d.workers.restarts > maxRestarts {
			d.failOn(w.Blame(died))
			return
		}
		d.record.Mark(history.Noted, w.Name, "%v", died)
	}
	if err := w.Start(d.ctx); err != nil {
		if !d.surroundings.unreachable.IsZero() {
			err = fmt.Errorf("%w\nNo connection could be made as it started. If it needs one then, start it before that fault", err)
		}
		d.failOn(err)
		return
	}
	w.started = true
	tool := w.IdempotentTool()
	d.record.Write(func(h *history.History, _ history.Moment) { h.Setting.IdempotentTool = tool })
	d.record.Mark(history.Started, w.Name, "started")
	d.record.Progress()
}

// supervise keeps the long-lived workers up, and at least one of them.
func (d *driver) supervise() {
	if !d.config.Target.LongLived() || !d.going() {
		return
	}
	for _, w := range d.workers.all {
		if w.started && w.usable() {
			d.ready(w)
		}
	}
	d.ready(d.respondent())
}

// alive reports whether any process is there to do further work.
func (d *driver) alive() bool {
	if d.config.Target.LongLived() {
		return true // supervise sees to that
	}
	// Commands that reply pending and yet get done have a worker that the harness does not see, such as a daemon.
	unseen := (d.run.Known.Background && !d.run.Known.NeedsRecover) || (d.clean && d.accepted(1))
	return unseen || d.workers.look().Alive()
}
