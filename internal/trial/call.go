package trial

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/target"
)

// call is one action that a worker was given.
type call struct {
	worker *worker
	what   string
	// activity is what the worker's statements meanwhile are taken to be part of, if anything.
	activity history.Activity
	// question is set if the harness asks for its own sake. No step waits for one while a request is held.
	question bool
	perform  func(context.Context) target.Reply
	// enter, if set, puts the reply in the history. It runs under the recorder's lock.
	enter func(h *history.History, now history.Moment, reply target.Reply)
	// progress is set if its end counts as progress.
	progress bool

	// began is the seq at which it was launched.
	began  int
	cancel context.CancelFunc
	// stale is set on a question whose answer would come after later steps, and so is not entered.
	stale atomic.Bool
	// reply is valid once done is closed.
	reply target.Reply
	done  chan struct{}
}

// asking returns the activity of one of the harness's questions. A query or a command does not use the worker's way to the database.
func asking(action *config.Action) history.Activity {
	if action.SQL != "" || action.Command != "" {
		return ""
	}
	return history.InQuestion
}

// acts reports whether the call makes the target work.
func (c *call) acts() bool { return !c.question }

func (c *call) ended() bool {
	select {
	case <-c.done:
		return true
	default:
		return false
	}
}

// calls are the actions that may still be running.
type calls struct {
	open []*call
	// prompted is when the latest began that is no question.
	prompted time.Time
}

func (cs *calls) running() []*call {
	return slices.DeleteFunc(slices.Clone(cs.open), (*call).ended)
}

func (cs *calls) busy(w *worker) bool {
	return slices.ContainsFunc(cs.running(), func(c *call) bool { return c.worker == w })
}

func (cs *calls) cancel(w *worker) {
	for _, c := range cs.open {
		if c.worker == w {
			c.cancel()
		}
	}
}

func (cs *calls) dropQuestions() {
	for _, c := range cs.open {
		c.stale.Store(c.question)
	}
}

func (cs *calls) await() {
	for _, c := range cs.open {
		<-c.done
	}
}

// launch starts the worker if need be, and then the action. It reports whether it did.
func (d *driver) launch(c *call) bool {
	if !c.worker.isSetup() {
		d.ready(c.worker)
	}
	if !d.going() {
		return false
	}
	d.site.Restamp()
	ctx, cancel := context.WithCancel(d.ctx)
	c.cancel, c.done = cancel, make(chan struct{})
	d.record.Write(func(_ *history.History, now history.Moment) { c.began = now.Seq })
	d.calls.open = append(d.calls.running(), c)
	if !c.question {
		d.calls.prompted = time.Now()
	}
	done := d.gates.Busy(c.worker.Name, c.activity)
	go func() {
		defer d.record.Notify()
		defer close(c.done)
		defer cancel()
		c.reply = c.perform(ctx)
		done()
		if c.reply.Err != nil && ctx.Err() == nil {
			d.record.Fail(c.worker.Blame(fmt.Errorf("%s: %w", c.what, c.reply.Err)))
		}
		d.record.Write(func(h *history.History, now history.Moment) {
			if c.enter != nil && d.ctx.Err() == nil && !c.stale.Load() {
				c.enter(h, now, c.reply)
			}
		})
		if c.progress {
			d.record.Progress()
		}
	}()
	return true
}

// complete launches an action, and reports whether it had ended when the trial came to rest.
func (d *driver) complete(c *call) bool {
	if !d.launch(c) {
		return false
	}
	began := time.Now()
	if d.drain(false); c.question {
		d.watch.asked = time.Since(began)
	}
	return c.ended() && d.going()
}
