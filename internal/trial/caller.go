package trial

import (
	"net/http"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/rest"
	"github.com/retrydrill/retrydrill/internal/target"
)

// NoRace says why two deliveries cannot be started at the same instant, if they cannot.
func (r *Run) NoRace() string {
	switch t := &r.Config.Target; {
	case t.Deliver.Tool != "":
		return "Two tool calls cannot be shown to overlap. Only an http action or a command can be raced."
	case t.Deliver.Command != "" && t.Image != "":
		return "Two commands in containers cannot be started at the same instant. Run the command on this machine, or deliver by http."
	}
	return ""
}

// admitCaller says why the harness cannot be such a client of this target, if it cannot.
func (r *Run) admitCaller(s plan.Step) error {
	switch {
	case s.With != nil && r.NoRace() != "":
		return s.Errorf("with cannot be used here. %s", r.NoRace())
	case s.Lose == plan.Connection && r.Config.Target.Deliver.Method == "":
		return s.Errorf("lose: connection needs an http action as target.deliver")
	}
	return nil
}

// deliverAndLose is deliver for a caller that gets no reply.
func (d *driver) deliverAndLose(w *worker, n int, changed bool, loss plan.Loss) {
	d.handOver(w, n, changed, target.Caller{Lose: loss})
	d.follow(true)
	if loss == plan.Connection {
		d.hungUp = time.Now()
	}
}

// enqueue is deliver without following the work that the target does in the background.
func (d *driver) enqueue(w *worker, n int, changed bool) {
	d.handOver(w, n, changed, target.Caller{})
	d.drain(false)
}

// noteNotOvertaken says so if a later operation has sent nothing while a worker's request was held, and that worker is to be killed.
// The trial still counts, since a target that takes one operation at a time never lets a later one finish first.
func (d *driver) noteNotOvertaken(w *worker) {
	ops := d.delivered()
	if len(ops) < 2 || !d.gates.Look().Holds(w.Name) {
		return
	}
	if last := ops[len(ops)-1]; d.shows(func(h *history.History) bool { return len(attribute.AttemptsOf(h, last)) == 0 }) {
		d.record.Mark(history.CutShort, "", "Operation %d had sent nothing when the worker was killed, so it did not overtake the one that was held. "+
			"The target may take one operation at a time.", last)
	}
}

// markLoss enters that a delivery's reply was lost, or that it could not be.
func markLoss(h *history.History, now history.Moment, delivery *history.Delivery, loss plan.Loss, lost bool) {
	mark := history.Mark{Kind: history.Cut, At: now, Worker: delivery.Worker}
	switch {
	case loss == "":
		return
	case !lost:
		mark.Kind, mark.Text = history.Doubt, "The reply that was to be lost never came, so the fault never fired."
	case loss == plan.Connection:
		delivery.Lost, mark.Text = true, "the caller hangs up after sending its request"
	default:
		delivery.Lost, mark.Text = true, "the reply is lost on its way to the caller"
	}
	h.Marks = append(h.Marks, mark)
}

// race makes two deliveries overlap. Servers are stopped until both have their whole request, and commands wait
// until both have started, so neither delivery can end before the other is under way.
func (d *driver) race(steps ...plan.Step) {
	var racers []*worker
	for _, s := range steps {
		w := d.resolve(s.Deliver)
		if w == nil {
			return
		}
		d.thaw(w)
		d.ready(w)
		d.prepare(w, max(s.Operation, 1))
		racers = append(racers, w)
	}
	signal := func(signal syscall.Signal) {
		for _, w := range racers {
			if d.config.Target.Deliver.Method != "" && w.usable() {
				d.failOn(w.Signal(signal))
			}
		}
	}
	signal(syscall.SIGSTOP)
	var ready atomic.Int32
	cue := make(chan struct{})
	caller := target.Caller{Ready: func() {
		ready.Add(1)
		d.record.Notify()
		<-cue
	}}
	var calls []*call
	for i, s := range steps {
		calls = append(calls, d.handOver(racers[i], max(s.Operation, 1), s.Changed, caller))
	}
	allReady := func() bool { return int(ready.Load()) == len(calls) }
	began := time.Now()
	d.watch.while(func(rest.Span) bool {
		return !allReady() && !slices.ContainsFunc(calls, (*call).ended) && time.Since(began) < d.limits.Action
	})
	if allReady() {
		d.record.Mark(history.Raced, "", "both deliveries are with their workers, which go on at the same instant")
	} else if d.going() {
		d.record.Mark(history.Missed, "", "One of two deliveries that were to race did not reach its worker.")
	}
	signal(syscall.SIGCONT)
	close(cue)
	d.follow(true)
}

// outwaitInFlight keeps retrying, as a client would, while the target may rightly turn a repeat away: it has answered 409,
// or may still be at a request whose caller hung up. Then it lets the lease of a dead worker run out.
func (d *driver) outwaitInFlight() {
	if d.config.HasDestination() && d.hungUp.IsZero() {
		return
	}
	d.watch.while(func(rest.Span) bool {
		return !d.hungUp.IsZero() && d.limits.HungUp(d.watch.since(d.hungUp)).Move == rest.Wait
	})
	turnedAway := func(n int) bool {
		return d.owed(n) && (!d.hungUp.IsZero() || d.shows(func(h *history.History) bool { return h.LastReply(n).HTTP == http.StatusConflict }))
	}
	for began, pause := time.Now(), 100*time.Millisecond; d.going() && slices.ContainsFunc(d.delivered(), turnedAway); pause *= 2 {
		if decision := d.limits.InFlight(d.watch.since(began)); decision.Move != rest.Wait {
			d.markWait(decision)
			d.outlastLease()
			return
		}
		d.watch.sleep(min(pause, d.limits.Watch))
		d.redeliver(false)
	}
}
