package trial

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/diagnose"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/redact"
	"github.com/retrydrill/retrydrill/internal/rest"
	"github.com/retrydrill/retrydrill/internal/target"
)

// longestShownReply is how much of a reply an error shows.
const longestShownReply = 2000

// preparation is how far a try has got with target.prepare.
type preparation struct {
	// begun lists the operations for which it has been run.
	begun []int
	// tooLate is set if it failed in the middle of the story, whose faults and holds may be why.
	tooLate bool
	// offer is the last thing to pay that the replies of the latest preparation showed.
	offer string
}

// prepare runs target.prepare for an operation unless that has been done, and reports whether the trial can go on.
func (d *driver) prepare(w *worker, n int) bool {
	if len(d.config.Target.Prepare) == 0 || slices.Contains(d.preparation.begun, n) || !d.going() {
		return d.going()
	}
	d.preparation.begun = append(d.preparation.begun, n)
	inStory := len(d.delivered()) > 0 || d.disturbed()
	if err := d.runPrepare(w, d.operation(n)); err != nil {
		d.preparation.tooLate = inStory
		d.failOn(errors.Join(err, d.strayRequests()))
		return false
	}
	d.record.Mark(history.Noted, w.Name, "operation %d is prepared", n)
	d.payer.pay(purchase{operation: n}, d.preparation.offer, true)
	return d.going()
}

// prepareBefore prepares every operation so far, if a step is about to put something in the way of that.
func (d *driver) prepareBefore(s plan.Step) {
	blocks := s.Fault.StopsConnections() || s.Do == plan.CutStore || s.Do == plan.ReadOnlyStore || s.BreaksService()
	if len(d.config.Target.Prepare) == 0 || s.Add != "" || !d.going() || len(d.delivered()) > 0 || (!blocks && !d.try.preparesFirst) {
		return
	}
	for n := range history.Ask(d.record, func(h *history.History) int { return len(h.Operations) }) {
		d.prepare(d.respondent(), n+1)
	}
}

func (d *driver) runPrepare(w *worker, op history.Operation) error {
	if len(d.config.Target.Prepare) == 0 {
		return nil
	}
	d.ready(w)
	if !d.going() {
		return nil
	}
	variables := target.OperationVariables(op, op.Params)
	for _, value := range variables {
		d.secrets.Keep(value)
	}
	d.site.OpenSession(variables, d.secrets.Hide)
	d.preparation.offer = ""
	defer d.gates.Prepare(w.Name)()
	for _, action := range d.config.Target.Prepare {
		if err := d.runPrepareAction(w, action, variables); err != nil {
			return err
		}
	}
	d.awaitPrepareWork()
	return nil
}

func (d *driver) runPrepareAction(w *worker, action *config.Action, variables config.Variables) error {
	c := &call{worker: w, what: fmt.Sprintf("prepare (%s)", action), perform: performing(w, action, variables), progress: true}
	if !d.complete(c) {
		return fmt.Errorf("%s did not end while a worker or the database was held up", c.what)
	}
	d.preparation.offer = cmp.Or(d.payer.offerIn(c.reply), d.preparation.offer)
	d.noteInvitations(c.reply)
	missing := d.site.Capture(action, variables, c.reply)
	switch {
	case !c.reply.Taken():
		return w.Blame(fmt.Errorf("%s failed with %s. %s", c.what, c.reply.How, d.quote(c.reply)))
	case missing != nil:
		return fmt.Errorf("%s: %w. %s", c.what, missing, d.quote(c.reply))
	}
	return nil
}

// quote shows a reply in an error.
func (d *driver) quote(reply target.Reply) string {
	shown := redact.Clip(d.secrets.Text(reply.Shown()), longestShownReply)
	return "The reply:\n  | " + strings.ReplaceAll(shown, "\n", "\n  | ")
}

// awaitPrepareWork lets the jobs that prepare queued end, so that their writes are not taken for the operation's.
func (d *driver) awaitPrepareWork() {
	if d.config.Target.Idle == nil || len(d.calls.running()) > 0 || d.disturbed() {
		return
	}
	for p := range d.watch.polls() {
		if d.askIdle().Ending == target.Succeeded || d.limits.Activity(p.work()).Move != rest.Wait {
			return
		}
	}
}

// doubtSession marks a delivery that was turned away after a jump in time, as it is when the login from prepare has expired.
// Nothing can renew that: prepare would also make a new order.
func (d *driver) doubtSession(h *history.History, now history.Moment, w *worker, reply target.Reply) {
	toLogin := reply.Status/100 == 3 && !d.run.Known.Redirects
	turnedAway := reply.Status == http.StatusUnauthorized || reply.Status == http.StatusForbidden || toLogin
	if len(d.config.Target.Prepare) > 0 && now.Jumped > 0 && turnedAway {
		h.Marks = append(h.Marks, history.Mark{Kind: history.Doubt, At: now, Worker: w.Name, Text: fmt.Sprintf(
			"After time was moved, deliver got %s, so the session from prepare may have expired. "+
				"Make the target's sessions last longer, or set a shorter target.lease and target.retry_horizon.", reply.How)})
	}
}

// strayRequests names the requests that went where no fake was, if any did.
func (d *driver) strayRequests() error {
	if strays := history.Ask(d.record, diagnose.Strays); len(strays) > 0 {
		return errors.New(strings.Join(strays, "\n"))
	}
	return nil
}

// prepareFirstIfNeeded starts the trial over if an operation could not be prepared in the middle of the story,
// as when a held worker has a lock that prepare needs.
func (t *Trial) prepareFirstIfNeeded() {
	if t.current.preparation.tooLate && !t.try.preparesFirst && t.ctx.Err() == nil {
		t.try.preparesFirst = true
		t.notes = append(t.notes, "An operation could not be prepared in the middle of the story, so the trial was played again with all prepared first.")
		t.replay()
	}
}

// addsFirst returns the steps with those that make an operation in front.
func addsFirst(steps []plan.Step) []plan.Step {
	var adds, others []plan.Step
	for _, s := range steps {
		if s.Add != "" {
			adds = append(adds, s)
		} else {
			others = append(others, s)
		}
	}
	return append(adds, others...)
}
