package trial

import (
	"context"
	"errors"
	"fmt"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/gate"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/rest"
	"github.com/retrydrill/retrydrill/internal/target"
)

var (
	// errLeftOut says that the harness's own faults are in the way of a listing. That is no failure of its action.
	errLeftOut = errors.New("the reading was left out")
	errTooSlow = errors.New("it was stopped")
)

// list runs the action of one kind of own effect, and returns its rows.
func (d *driver) list(own config.OwnEffect, op history.Operation) (rows []string, err error) {
	listings, _ := d.listingVariables(own.Action, op)
	if len(listings) == 0 || !d.going() {
		return nil, errLeftOut
	}
	for _, variables := range listings {
		var further []string
		if own.Action.SQL != "" {
			further, err = d.query(own.Action, variables)
		} else {
			further, err = d.askWorker(own, op, variables)
		}
		if err != nil {
			return nil, err
		}
		rows = joinRows(rows, further)
	}
	return rows, nil
}

// query goes straight to the database. It waits for a lock only once no fault can keep a worker from releasing it.
func (d *driver) query(action *config.Action, variables config.Variables) ([]string, error) {
	ctx, cancel := context.WithTimeout(d.ctx, d.limits.Action)
	defer cancel()
	w := d.workers.all[len(d.workers.all)-1]
	for {
		rows, err := w.Query(ctx, action, variables)
		switch {
		case err != nil && ctx.Err() != nil:
			return nil, fmt.Errorf("%w after %s (timeouts.action); a worker may have left a table locked", errTooSlow, d.limits.Action)
		case !errors.Is(err, peer.ErrLocked):
			return rows, err
		case !d.settling || d.disturbed():
			return nil, errLeftOut
		}
	}
}

// askWorker runs a command or an http action. While a fault is at work that takes time from the story,
// so it is then done only for a claim that must be judged at once.
func (d *driver) askWorker(own config.OwnEffect, op history.Operation, variables config.Variables) ([]string, error) {
	w, disturbed := d.lister(), d.disturbed()
	if w == nil || d.surroundings.storeDown || (disturbed && !d.confirmedSince(listing{op.N, own.Kind})) {
		return nil, errLeftOut
	}
	c := &call{
		worker: w, what: "effects." + own.Kind, activity: asking(own.Action), question: true,
		perform: performing(w, own.Action, variables),
	}
	if !d.launch(c) {
		return nil, errLeftOut
	}
	var decision rest.Decision
	d.watch.while(func(waited rest.Span) bool {
		disturbed = disturbed || d.disturbed()
		decision = d.limits.Reading(disturbed, waited)
		return !c.ended() && decision.Move == rest.Wait
	})
	if !c.ended() {
		c.cancel()
		<-c.done
		if decision.Move == rest.GiveUp {
			return nil, fmt.Errorf("%w, as %s", errTooSlow, decision.Reason)
		}
		return nil, errLeftOut
	}
	rows, err := target.ReadRows(own.Action, c.reply)
	switch {
	case err == nil:
		return rows, nil
	case disturbed || d.disturbed() || !w.Up():
		return nil, errLeftOut
	case own.Action.Command != "" && c.reply.Err == nil:
		return nil, fmt.Errorf("%w\nIt must print a line for each effect. With none, it must end with exit 0, or with exit 1 and no output", w.Blame(err))
	}
	return nil, err
}

// disturbed reports whether a hold or a fault may be keeping a worker, and its locks, from going on.
func (d *driver) disturbed() bool {
	view := d.gates.Look()
	return d.hindered(view) || view.Delayed > 0 || view.Any(gate.Armed.Lasting) || !d.surroundings.unreachable.IsZero()
}

// lister returns a worker that is up, and if possible not held. It is nil if there is none.
func (d *driver) lister() *worker {
	view := d.gates.Look()
	up := func(w *worker) bool { return w.usable() && w.Up() }
	if w := d.workers.newest(func(w *worker) bool { return up(w) && !view.Holds(w.Name) }); w != nil {
		return w
	}
	return d.workers.newest(up)
}

// confirmedSince reports whether the target has stated that an operation is confirmed since it was last read.
func (d *driver) confirmedSince(last listing) bool {
	return d.shows(func(h *history.History) bool {
		c := h.Latest(last.operation, func(c history.Claim) bool { return c.State == history.Confirmed && !c.Inferred })
		return c.At.Seq > d.own.began[last].Seq
	})
}
