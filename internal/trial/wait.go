package trial

import (
	"time"

	"github.com/retrydrill/retrydrill/internal/rest"
)

// tick is how often the driver looks at what raises no event: the workers' processes.
const tick = 40 * time.Millisecond

// wait returns when something has happened, or after a tick.
func (d *driver) wait() { d.waitAtMost(tick) }

func (d *driver) waitAtMost(longest time.Duration) {
	nextLook := later(d.meter.Looked(), d.began).Add(tick)
	timer := time.NewTimer(min(longest, time.Until(nextLook)))
	defer timer.Stop()
	select {
	case <-d.record.Changed():
	case <-timer.C:
	case <-d.ctx.Done():
	}
	if !time.Now().Before(nextLook) {
		look := d.workers.look()
		d.meter.Add(time.Now(), look)
	}
}

// sleep lets real time pass.
func (d *driver) sleep(pause time.Duration) {
	for until := time.Now().Add(pause); d.going() && time.Now().Before(until); {
		d.waitAtMost(time.Until(until))
	}
}

// quiet is the time since the last progress.
func (d *driver) quiet() rest.Span { return d.meter.Since(d.record.Progressed()) }

// poller paces questions to the target: soon after something has happened, and ever more rarely after that.
type poller struct {
	driver *driver
	began  time.Time
	pause  time.Duration
}

func (d *driver) newPoller() *poller { return &poller{driver: d, began: time.Now()} }

func (p *poller) work() rest.Work {
	return rest.Work{Waiting: p.driver.meter.Since(p.began), Quiet: p.driver.quiet()}
}

func (p *poller) sleep() {
	const shortest, longest = 5 * time.Millisecond, 250 * time.Millisecond
	d, began := p.driver, time.Now()
	p.pause = min(max(2*p.pause, shortest), longest)
	for d.going() && time.Since(began) < p.pause && !d.newlyHeld(d.gates.Look()) {
		d.waitAtMost(p.pause - time.Since(began))
		if d.record.Progressed().After(began) {
			p.pause = 0
		}
	}
}
