package trial

import (
	"slices"
	"time"

	"github.com/retrydrill/retrydrill/internal/gate"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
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

func (d *driver) cutStore() {
	for _, p := range peersAs[peer.Store](d) {
		p.Cut(true)
	}
	d.surroundings.storeDown = true
	d.record.Mark(history.StoreDown, "", "the database is cut off")
}

func (d *driver) refuseStoreWrites() {
	for _, p := range peersAs[peer.Store](d) {
		d.failOn(p.RefuseWrites(true))
	}
	d.surroundings.storeDown = true
	d.record.Mark(history.StoreDown, "", "the database refuses writes")
}

func (d *driver) restoreStore() {
	if !d.surroundings.storeDown {
		return
	}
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
