package trial

import (
	"syscall"

	"github.com/retrydrill/retrydrill/internal/gate"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/rest"
)

func (d *driver) kill(w *worker) {
	d.markSignal(history.Killed, w, "SIGKILL")
	d.stop(w)
}

// markSignal leaves the trial in doubt if the signal was meant for a held request's sender, and cannot reach it.
func (d *driver) markSignal(kind history.MarkKind, w *worker, signal string) {
	d.record.Mark(kind, w.Name, "%s", signal)
	view := d.gates.Look()
	hasProcess := w.Look().Alive() || w.HasCommands()
	switch others := view.All(func(a gate.Armed) bool { return a.Blocking() && a.Sender != w.Name }); {
	case view.Holds(w.Name):
	case len(others) > 0 && (!hasProcess || others[0].Sender == history.SetupWorker):
		d.record.Mark(history.Doubt, w.Name, "%s went to worker %s, but the request that was held came from %s. In a plan or a spec, "+
			"signal the sender.", signal, w.Name, others[0].Sender)
	case !hasProcess:
		d.record.Mark(history.CutShort, w.Name, "%s hit nothing: worker %s had no process.", signal, w.Name)
	}
}

// stop ends a worker, and returns once its actions have ended and its held requests have lost their connections.
func (d *driver) stop(w *worker) {
	d.failOn(w.Signal(syscall.SIGKILL))
	w.Stop()
	w.killed, w.paused, w.frozen = true, false, false
	d.gates.Orphan(w.Name)
	d.calls.cancel(w)
	d.watch.while(func(rest.Span) bool { return d.calls.busy(w) })
	d.watch.while(func(dead rest.Span) bool { return rest.HangUp(d.connected(w), dead).Move == rest.Wait })
	d.record.Progress()
}

// connected reports whether a request of the worker's that is held still has its connection.
func (d *driver) connected(w *worker) bool {
	return d.gates.Look().Any(func(a gate.Armed) bool {
		return a.Hold != "" && a.Held() && a.Sender == w.Name && !a.Left
	})
}

// terminate gives a worker time to wind down, and kills one that does not, as an orchestrator would.
func (d *driver) terminate(w *worker) {
	d.markSignal(history.Terminated, w, "SIGTERM")
	d.failOn(w.Signal(syscall.SIGTERM))
	for waited := range d.watch.looks() {
		decision := rest.Termination(w.Look().Alive() || w.HasCommands() || d.calls.busy(w), waited)
		if decision.Move == rest.Prod {
			d.record.Mark(history.Killed, w.Name, "%s", decision.Reason)
		}
		if decision.Move != rest.Wait {
			break
		}
	}
	d.stop(w)
}

func (d *driver) pause(w *worker) {
	d.failOn(w.Signal(syscall.SIGSTOP))
	w.paused, w.frozen = true, false
	d.markSignal(history.Paused, w, "SIGSTOP")
}

func (d *driver) resume(w *worker) {
	if w.paused {
		d.record.Mark(history.Resumed, w.Name, "SIGCONT")
		w.paused = false
		d.failOn(w.Signal(syscall.SIGCONT))
		d.record.Progress()
	}
}

// freezeSenders stops the workers whose requests are held. A worker that is merely slow could do just the same,
// so this accuses nobody.
func (d *driver) freezeSenders() {
	for _, a := range d.gates.Look().All(gate.Armed.Blocking) {
		if w := d.senderOf(a); w.usable() && !a.Long {
			d.failOn(w.Signal(syscall.SIGSTOP))
			w.frozen = true
			d.record.Mark(history.Noted, w.Name, "stopped while its request is held, so that its client cannot give up")
		}
	}
}

func (d *driver) thaw(w *worker) {
	if w.frozen {
		w.frozen = false
		d.failOn(w.Signal(syscall.SIGCONT))
	}
}
