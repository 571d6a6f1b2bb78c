package trial

import (
	"time"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/plan"
)

// surroundings are the faults that are a state of the peers, rather than something done to one exchange.
type surroundings struct {
	lagging, storeDown, webhooksWithheld bool
	// unreachable is since when no connection can be made; the zero Time while one can.
	unreachable time.Time
	// unanswered is set if attempts to connect get no answer then, rather than a refusal.
	unanswered bool
	// storeFaults are those in force.
	storeFaults []storeFault
	// serviceFaults last until the trial settles.
	serviceFaults []serviceFault
}

func (d *driver) lag(lagging bool) {
	d.surroundings.lagging = lagging
	for _, p := range peersAs[peer.Searchable](d) {
		p.Lag(lagging)
	}
}

func (d *driver) disconnect(fault plan.Fault) {
	for _, p := range peersAs[peer.Remote](d) {
		d.failOn(p.Disconnect(fault))
	}
	d.surroundings.unreachable, d.surroundings.unanswered = time.Now(), fault == plan.ConnectTimeout
	text := "connections are refused"
	if fault == plan.ConnectTimeout {
		text = "attempts to connect get no answer"
	}
	d.record.Mark(history.Unreachable, "", "%s", text)
}

func (d *driver) reconnect(when string) {
	if d.surroundings.unreachable.IsZero() {
		return
	}
	d.record.Mark(history.Reachable, "", "connections can be made again, %s", when)
	d.surroundings.unreachable = time.Time{}
	for _, p := range peersAs[peer.Remote](d) {
		d.failOn(p.Reconnect())
	}
	d.record.Progress()
}
