package harness

import "github.com/retrydrill/retrydrill/internal/plan"

// Worker is one replica of the target. It is started when it is first given something to do, and again after a Kill.
type Worker struct {
	trial *Trial
	name  string
}

// Worker returns the worker with that name: letters, digits, - and _.
func (t *Trial) Worker(name string) Worker { return Worker{t, name} }

// Sender returns the worker whose request the latest Gate.Wait found held.
func (t *Trial) Sender() Worker { return Worker{t, plan.Sender} }

// Other returns a worker that is free while that request is held.
func (t *Trial) Other() Worker { return Worker{t, plan.Other} }

// Start starts a long-lived worker now, so that a later step need not wait for that.
func (w Worker) Start() { w.trial.do(plan.Step{Start: w.name}) }

// Deliver hands an operation to the worker.
func (w Worker) Deliver(op Operation) { w.trial.do(op.step(plan.Step{Deliver: w.name})) }

// DeliverChanged hands over the operation's id with another amount and text.
func (w Worker) DeliverChanged(op Operation) {
	w.trial.do(op.step(plan.Step{Deliver: w.name, Changed: true}))
}

// TakeOver is Deliver as a real caller would repeat it: not if the operation is confirmed, and not if the target
// has accepted it. A long-lived worker is started either way.
func (w Worker) TakeOver(op Operation) { w.trial.do(op.step(plan.Step{Retry: w.name})) }

// Kill sends SIGKILL.
func (w Worker) Kill() { w.trial.do(plan.Step{Kill: w.name}) }

// Terminate sends SIGTERM, and SIGKILL to a worker that has not ended 30 seconds later.
func (w Worker) Terminate() { w.trial.do(plan.Step{Terminate: w.name}) }

// Pause sends SIGSTOP.
func (w Worker) Pause() { w.trial.do(plan.Step{Pause: w.name}) }

// Resume sends SIGCONT.
func (w Worker) Resume() { w.trial.do(plan.Step{Resume: w.name}) }
