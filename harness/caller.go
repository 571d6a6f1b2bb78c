package harness

import "github.com/retrydrill/retrydrill/internal/plan"

// DeliverAndLoseReply is Deliver with a caller that never reads the worker's reply, and so knows nothing.
func (w Worker) DeliverAndLoseReply(op Operation) {
	w.trial.do(op.step(plan.Step{Deliver: w.name, Lose: plan.Reply}))
}

// DeliverAndHangUp is Deliver with a caller that closes its connection as soon as the request is sent.
// It needs an http action as target.deliver.
func (w Worker) DeliverAndHangUp(op Operation) {
	w.trial.do(op.step(plan.Step{Deliver: w.name, Lose: plan.Connection}))
}

// Enqueue is Deliver, but returns with the reply. It does not wait for what the target does in the background.
func (w Worker) Enqueue(op Operation) { w.trial.do(op.step(plan.Step{Deliver: w.name, Enqueue: true})) }

// Race makes two deliveries at the same instant: of op to this worker, and of its own operation to the rival.
// The two workers may be one, and so may the two operations.
func (w Worker) Race(op Operation, rival Worker, its Operation) {
	w.trial.do(op.step(plan.Step{Deliver: w.name, With: new(its.step(plan.Step{Deliver: rival.name}))}))
}
