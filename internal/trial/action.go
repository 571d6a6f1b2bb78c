package trial

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/target"
)

func performing(w *worker, action *config.Action, variables config.Variables) func(context.Context) target.Reply {
	return func(ctx context.Context) target.Reply { return w.Perform(ctx, action, variables) }
}

func (d *driver) setup() {
	if d.config.Target.Setup == "" || d.try.migrating || !d.going() {
		return
	}
	w, action := d.worker(history.SetupWorker), &config.Action{Command: d.config.Target.Setup}
	c := &call{worker: w, what: "setup", activity: history.InSetup, perform: performing(w, action, nil)}
	if d.complete(c) && c.reply.Ending != target.Succeeded {
		d.failOn(setupFailure(w, "setup", action, c.reply))
	}
}

// setupFailure says how setup or migrate failed, and which variables were empty there.
func setupFailure(w *worker, key string, action *config.Action, reply target.Reply) error {
	err := fmt.Errorf("%s (%s) failed with %s", key, action, reply.How)
	if empty := w.EmptyVariables(action.Command); len(empty) > 0 {
		err = fmt.Errorf("%w\nEmpty there: %s. It runs before any worker starts, and for no operation", err, strings.Join(empty, ", "))
	}
	return w.Blame(err)
}

func (d *driver) deliver(w *worker, n int, changed bool) {
	d.handOver(w, n, changed, target.Caller{})
	d.follow(true)
}

// handOver starts a delivery. It returns nil if the trial cannot go on.
func (d *driver) handOver(w *worker, n int, changed bool, caller target.Caller) *call {
	d.ready(w)
	if !d.prepare(w, n) {
		return nil
	}
	op := d.operation(n)
	params := op.Params
	if changed {
		params = d.changedParams(n)
	}
	variables := target.OperationVariables(op, params)
	for _, value := range variables {
		d.secrets.Keep(value)
	}
	if len(d.config.Target.Deliver.Captures) > 0 {
		d.site.OpenSession(variables, d.secrets.Hide)
	}
	variables["DRILL_DELIVERY"] = "delivery-" + d.token(12)
	delivery := history.Delivery{Operation: n, Worker: w.Name, Changed: changed}
	d.brief(w, delivery, params, variables)
	variables = overlaid(variables, d.captures.heldFor(n))
	d.record.Write(func(h *history.History, now history.Moment) {
		delivery.N, delivery.Began = len(h.Deliveries)+1, now
		h.Deliveries = append(h.Deliveries, delivery)
	})
	var lost bool
	c := &call{
		worker: w, what: "deliver", activity: history.InDelivery, progress: true,
		perform: func(ctx context.Context) (reply target.Reply) {
			reply, lost = w.Deliver(ctx, variables, caller)
			d.capture(delivery, variables, reply)
			return reply
		},
		enter: func(h *history.History, now history.Moment, reply target.Reply) {
			claim := noted(target.ReadReply(&d.config.Target, reply))
			claim.Operation, claim.Delivery, claim.Worker, claim.At = n, delivery.N, w.Name, now
			// A reply that sends the customer to pay says by its code only that the target has done its part.
			claim.Offer = d.payer.offerIn(reply)
			d.noteInvitations(reply)
			if claim.Offer != "" && claim.State == history.Confirmed && !target.NamesState(&d.config.Target, reply) {
				claim.Inferred = true
			}
			h.Claims = append(h.Claims, claim)
			h.Delivery(delivery.N).Ended = now
			markLoss(h, now, h.Delivery(delivery.N), caller.Lose, lost)
			d.doubtSession(h, now, w, reply)
		},
	}
	d.launch(c)
	return c
}

// noted keeps with a claim why its state has no meaning.
func noted(claim history.Claim, unread error) history.Claim {
	if unread != nil {
		claim.Unread = unread.Error()
	}
	return claim
}

// refuseUnread ends a clean run at a state that has no meaning. Any other trial may yet get a better one.
func (d *driver) refuseUnread() {
	last := history.Ask(d.record, func(h *history.History) history.Claim {
		return h.Latest(1, func(c history.Claim) bool { return c.Unread != "" })
	})
	if d.clean && last.Unread != "" {
		d.failOn(errors.New(last.Unread))
	}
}

// retry hands the operation to a worker as a real caller would: not once it is confirmed, and not while the
// target has accepted it. The worker is started either way, so that it can take over.
func (d *driver) retry(w *worker, n int) {
	if d.owed(n) {
		d.deliver(w, n, d.revised(n))
		return
	}
	d.ready(w)
	d.follow(true)
}

// owed reports whether a caller would deliver the operation again.
func (d *driver) owed(n int) bool {
	return !d.confirmed(n) && !d.accepted(n)
}

func (d *driver) confirmed(n int) bool {
	return d.shows(func(h *history.History) bool { return h.LastClaim(n).State == history.Confirmed })
}

// accepted reports whether the target has taken an operation on, and has not said since how it ended.
func (d *driver) accepted(n int) bool {
	// HTTP 200 or a tool result may only mean "taken"; whether it does, the clean runs show.
	background := d.run.Known.Background || (d.clean && d.config.Target.LongLived())
	return d.shows(func(h *history.History) bool {
		reply, last := h.LastReply(n), h.LastClaim(n)
		taken := reply.State == history.Pending || (reply.State == history.Confirmed && reply.Inferred && background)
		return taken && (last.At == reply.At || last.State == history.Pending || last.Inferred)
	})
}

// reading says why a status is read.
type reading int

const (
	poll         reading = iota // the harness's own question; recorded only if it says something new
	keep                        // always recorded
	review                      // recorded as an operator's view
	beforePaying                // the harness's own question; recorded only if it states confirmed
)

func (d *driver) status(n int, why reading) {
	action := d.config.Target.Status
	if action == nil || !d.going() || len(d.uncaptured(action, n)) > 0 {
		return
	}
	var w *worker
	question := why == poll || why == beforePaying
	if question {
		w = d.respondent()
	} else {
		w = d.spare(nil)
	}
	d.prepare(w, n)
	op, began := d.operation(n), d.record.Now()
	d.complete(&call{
		worker: w, what: "status", activity: asking(action), question: question,
		perform: performing(w, action, d.variablesOf(op)),
		enter: func(h *history.History, now history.Moment, reply target.Reply) {
			claim := noted(target.ReadStatus(&d.config.Target, reply))
			claim.Operation, claim.Worker, claim.At, claim.Review = n, w.Name, now, why == review
			claim.Failed = claim.Inferred && claim.State == history.Unknown && claim.Unread == "" && reply.Failed()
			claim.Offer = d.payer.offerIn(reply)
			d.noteInvitations(reply)
			markReturn(h, n, w, began)
			d.statusLooksUp = d.statusLooksUp || (why == beforePaying && sentSince(h, w, history.Lookup, began))
			if why == beforePaying && (claim.State != history.Confirmed || claim.Inferred) {
				return
			}
			last := h.Latest(n, func(history.Claim) bool { return true })
			if !question || !last.IsStatus() || last.State != claim.State || last.Receipt != claim.Receipt || last.Offer != claim.Offer {
				h.Claims = append(h.Claims, claim)
			}
		},
	})
}

// recover runs the target's recover action: once, or for each operation if it names something that deliver captures.
func (d *driver) recover() {
	if !d.config.Target.RecoversEach() {
		d.runRecover(nil)
		return
	}
	for _, n := range d.delivered() {
		if len(d.uncaptured(d.config.Target.Recover, n)) == 0 {
			d.runRecover(d.variablesOf(d.operation(n)))
		}
	}
}

func (d *driver) runRecover(variables config.Variables) {
	action := d.config.Target.Recover
	if action == nil || !d.going() {
		return
	}
	w := d.spare(nil)
	d.ready(w)
	d.record.Mark(history.Recovered, w.Name, "recover runs")
	// A target that works in the background may have queued work.
	c := &call{worker: w, what: "recover", activity: history.InRecover, perform: performing(w, action, variables), progress: d.run.Known.Background}
	switch {
	case !d.complete(c) || c.reply.Ending == target.Succeeded || c.reply.Ending == target.Accepted:
	case d.clean && c.reply.Status/100 == 4:
		d.failOn(w.Blame(fmt.Errorf("recover (%s) gave %s in the clean run", action, c.reply.How)))
	default:
		d.record.Mark(history.Noted, w.Name, "recover ended with %s", c.reply.How)
		d.recoverFailure = c.reply.How
	}
}

// askIdle runs the idle action, and returns its reply. That is the zero Reply if it did not end.
func (d *driver) askIdle() target.Reply {
	if !d.going() {
		return target.Reply{}
	}
	w := d.respondent()
	c := &call{worker: w, what: "idle", activity: asking(d.config.Target.Idle), question: true, perform: w.Idle}
	if !d.complete(c) {
		return target.Reply{}
	}
	return c.reply
}
