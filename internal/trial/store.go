package trial

import (
	"slices"
	"time"

	"github.com/retrydrill/retrydrill/internal/gate"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/plan"
)

// ageStores lets time pass for what the target has stored with an expiry. Under clock: real it passes by itself.
func (d *driver) ageStores(jump time.Duration) {
	if !d.config.Target.StoreAges() {
		return
	}
	for _, p := range peersAs[peer.Expiring](d) {
		d.failOn(p.Age(jump))
	}
}

// storeFault is a step that cut the stores off, or made them refuse writes.
type storeFault struct {
	action plan.Action
	// felt reports whether the target has met it, and unmet says what that would take.
	felt  func() bool
	unmet string
}

func (d *driver) cutConnections() (n int) {
	for _, p := range peersAs[peer.Store](d) {
		n += p.CutConnections()
	}
	return n
}

func (d *driver) cutStore() {
	before := d.cutConnections()
	d.surroundings.storeFaults = append(d.surroundings.storeFaults, storeFault{
		plan.CutStore, func() bool { return d.cutConnections() > before }, "the target had no connection to its database, and tried to open none",
	})
	for _, p := range peersAs[peer.Store](d) {
		p.Cut(true)
	}
	d.surroundings.storeDown = true
	d.record.Mark(history.StoreDown, "", "the database is cut off")
}

func (d *driver) refuseStoreWrites() {
	began := d.record.Now()
	refused := func(h *history.History) bool {
		return slices.ContainsFunc(h.Statements, func(s history.Statement) bool { return s.Result.Code != "" && began.Before(s.Answered) })
	}
	d.surroundings.storeFaults = append(d.surroundings.storeFaults, storeFault{
		plan.ReadOnlyStore, func() bool { return d.shows(refused) }, "the database refused none of the target's statements",
	})
	for _, p := range peersAs[peer.Store](d) {
		d.failOn(p.RefuseWrites(true))
	}
	d.surroundings.storeDown = true
	d.record.Mark(history.StoreDown, "", "the database refuses writes")
}

// awaitStoreFaults gives work in the background the time to meet them.
func (d *driver) awaitStoreFaults() {
	if d.run.Known.Background {
		d.awaitRequest(func() bool {
			return slices.ContainsFunc(d.surroundings.storeFaults, func(f storeFault) bool { return !f.felt() })
		})
	}
}

// restoreStore ends the stores' faults. One that nobody felt has missed its moment.
func (d *driver) restoreStore() {
	if !d.surroundings.storeDown {
		return
	}
	d.awaitStoreFaults()
	for _, fault := range d.surroundings.storeFaults {
		if !fault.felt() {
			d.record.Mark(history.Missed, "", "The fault (%s) was never felt: %s while it lasted.", fault.action, fault.unmet)
		}
	}
	d.surroundings.storeFaults = nil
	for _, p := range peersAs[peer.Store](d) {
		p.Cut(false)
		d.failOn(p.RefuseWrites(false))
	}
	d.surroundings.storeDown = false
	d.record.Mark(history.StoreUp, "", "the database is back")
	d.record.Progress()
}

// lockWaits returns how many statements wait for a lock, and the workers that wait for one of a worker that is held up.
func (d *driver) lockWaits(view gate.View) (statements int, blocked []string) {
	heldUp := func(name string) bool {
		w := d.workers.named(name)
		return w != nil && (w.paused || view.Holds(name))
	}
	for _, p := range peersAs[peer.Store](d) {
		waits, err := p.Waits(d.ctx)
		d.failOn(err)
		statements += len(waits)
		for _, wait := range waits {
			if slices.ContainsFunc(wait.Holders, heldUp) {
				blocked = append(blocked, wait.Worker)
			}
		}
	}
	return statements, blocked
}
