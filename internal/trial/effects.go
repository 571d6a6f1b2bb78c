package trial

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/redact"
	"github.com/retrydrill/retrydrill/internal/target"
)

const (
	// storedRows is how many rows of a reading are stored. The rest are only counted.
	storedRows = 20
	// longestRowID keeps a row without an id from filling a finding.
	longestRowID = 80
)

// ownEffects is what the driver keeps between readings of the target's own effects.
type ownEffects struct {
	// began has when the last reading of each operation and kind began.
	began map[listing]history.Moment
	// news is what newsIn gave when the effects were last read.
	news int
}

type listing struct {
	operation int
	kind      string
}

// readEffects takes a reading of every kind of own effect, for each operation that has been delivered.
// It starts no worker. It leaves out a reading that would have to wait for a worker that the harness holds up.
func (d *driver) readEffects() {
	if len(d.config.Effects) == 0 {
		return
	}
	d.own.news = history.Ask(d.record, newsIn)
	for _, n := range d.delivered() {
		for _, own := range d.config.Effects {
			d.takeReading(own, n)
		}
	}
}

// readAfterNews is readEffects if a claim, a webhook or recover has come since the last time.
func (d *driver) readAfterNews() {
	if len(d.config.Effects) > 0 && history.Ask(d.record, newsIn) != d.own.news {
		d.readEffects()
	}
}

func newsIn(h *history.History) int {
	news := len(h.Claims)
	for _, w := range h.Webhooks {
		if w.Ended.Happened() {
			news++
		}
	}
	for _, m := range h.Marks {
		if m.Kind == history.Recovered {
			news++
		}
	}
	return news
}

// lastReadings takes the readings that the trial is judged by. They are not left out for want of a worker.
func (d *driver) lastReadings() {
	if slices.ContainsFunc(d.config.Effects, func(own config.OwnEffect) bool { return own.Action.SQL == "" }) && d.going() {
		d.ready(d.respondent())
	}
	for _, n := range d.delivered() {
		for _, own := range d.config.Effects {
			listings, complete := d.listingVariables(own.Action, d.operation(n))
			if !complete && d.going() {
				d.record.Mark(history.Doubt, "", "The reading of effects.%s for operation %d may be incomplete, because a delivery ended without giving %s. "+
					"List the effects by DRILL_OP, or by another value that is known before the reply.",
					own.Kind, n, strings.Join(d.config.Target.NeedsFromDeliver(own.Action), " and "))
			}
			if len(listings) > 0 && !d.takeReading(own, n) && d.going() {
				d.record.Mark(history.Doubt, "", "The last reading of effects.%s could not be taken, as no worker was free to run it.", own.Kind)
			}
		}
	}
}

// takeReading reports whether it did, with or without success. A failure ends a clean run.
func (d *driver) takeReading(own config.OwnEffect, n int) bool {
	key := listing{n, own.Kind}
	r, taken := d.read(own, d.operation(n))
	if !taken {
		return false
	}
	r.Since = d.own.began[key]
	if r.Error == "" {
		if d.own.began == nil {
			d.own.began = map[listing]history.Moment{}
		}
		d.own.began[key] = r.Began
	}
	var grew bool
	d.record.Write(func(h *history.History, now history.Moment) {
		r.Ended, grew = now, r.Count > h.LastReading(n, own.Kind).Count
		if tellsMore(h, r) {
			h.AddReading(r)
		}
	})
	if grew {
		d.record.Progress()
	}
	if r.Error != "" && d.clean {
		d.failOn(fmt.Errorf("effects.%s (%s) failed in the clean run: %s", own.Kind, own.Action, r.Error))
	}
	return true
}

// tellsMore reports whether a reading differs from the last that was stored, or is the first after a claim.
func tellsMore(h *history.History, r history.Reading) bool {
	for _, last := range slices.Backward(h.Readings) {
		if last.Operation == r.Operation && last.Kind == r.Kind {
			claimed := h.Latest(r.Operation, func(c history.Claim) bool { return last.Began.Before(c.At) }).At.Happened()
			return claimed || last.Count != r.Count || last.Error != r.Error || !slices.Equal(last.Rows, r.Rows)
		}
	}
	return true
}

// askAboutStrangers finds out whether each action lists only the operation that it is asked about.
func (d *driver) askAboutStrangers() {
	if len(d.config.Effects) == 0 || !d.going() {
		return
	}
	ask := func(stranger history.Stranger, op history.Operation) {
		if d.runPrepare(d.respondent(), op) != nil { // as a real operation would be, which the target may well refuse
			return
		}
		for _, own := range d.config.Effects {
			if r, taken := d.read(own, op); taken && r.Error == "" { // an action may well refuse an unknown operation
				d.record.Write(func(h *history.History, now history.Moment) {
					r.Operation, r.Stranger, r.Ended = 0, stranger, now
					h.AddReading(r)
				})
			}
		}
	}
	op, other := d.operation(1), d.stranger()
	ask(history.OtherID, history.Operation{ID: other.ID, Tenant: op.Tenant, Params: op.Params})
	if d.config.Target.Tenants {
		ask(history.OtherTenant, history.Operation{ID: op.ID, Tenant: other.Tenant, Params: op.Params})
	}
}

// read lists an operation's effects of a kind, and again if that fails: a worker may have a connection that a fault broke.
func (d *driver) read(own config.OwnEffect, op history.Operation) (r history.Reading, taken bool) {
	const tries = 3
	r = history.Reading{Operation: op.N, Kind: own.Kind}
	var rows []string
	var err error
	for range tries {
		d.record.Write(func(_ *history.History, now history.Moment) { r.Began = now })
		if rows, err = d.list(own, op); err == nil || errors.Is(err, errLeftOut) || errors.Is(err, errTooSlow) {
			break
		}
	}
	switch {
	case errors.Is(err, errLeftOut) || !d.going():
		return r, false
	case err != nil:
		r.Error = redact.Clip(d.secrets.Text(err.Error()), 600)
		return r, true
	}
	r.Count = len(rows)
	for _, row := range rows[:min(len(rows), storedRows)] {
		r.Rows = append(r.Rows, history.Row{ID: redact.Clip(d.secrets.Value(target.RowID(row)), longestRowID), Text: d.secrets.Text(row)})
	}
	return r, true
}
