package trial

import (
	"time"

	"github.com/retrydrill/retrydrill/internal/rest"
)

// calm reports whether the trial's processes are only waiting or polling, with nothing on its way to one.
//
// Two looks in a row that find them all asleep show that. On a loaded machine a poller is always waiting for a CPU, so it is
// also enough that, several times over, each thread that runs soon goes to sleep, and that they get nothing done.
func (d *driver) calm() bool {
	const enoughAsleep, enoughLooks, mostCPU = 2, 4, 20 * time.Millisecond
	progressed, used := d.record.Progressed(), time.Duration(-1)
	for looks, asleep := 0, 0; asleep < enoughAsleep; looks++ {
		if looks == enoughLooks {
			return d.workers.look().CPU-used <= mostCPU && d.record.Progressed().Equal(progressed)
		}
		atOnce, soon := d.fallsAsleep()
		if asleep++; !soon {
			return false
		}
		if !atOnce {
			if asleep = 0; used < 0 {
				used = d.workers.look().CPU
			}
		}
	}
	return true
}

// fallsAsleep takes one look, and waits a little for the threads that run and for the answers that are due.
func (d *driver) fallsAsleep() (atOnce, soon bool) {
	const shortest, longest = 2 * time.Millisecond, 128 * time.Millisecond
	d.watch.sleep(shortest)
	running := d.site.Running()
	for pause := shortest; d.going() && pause <= longest; pause *= 2 {
		if len(running) == 0 && !d.inFlight() {
			return pause == shortest, true
		}
		d.watch.sleep(pause)
		running = running.StillRunning()
	}
	return false, false
}

// inFlight reports whether a peer is about to answer something.
func (d *driver) inFlight() bool {
	view := d.gates.Look()
	if view.Open > len(view.Hangs) || view.Statements+view.Polls == 0 {
		return view.Open > len(view.Hangs)
	}
	waiting, _ := d.lockWaits(view)
	return view.Statements+view.Polls > waiting
}

// awaitAnswers waits a little for the trial to be calm.
func (d *driver) awaitAnswers() {
	for began := time.Now(); d.going() && !d.calm() && d.watch.since(began).Lived < rest.Step; {
		continue
	}
}
