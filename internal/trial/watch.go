package trial

import (
	"context"
	"iter"
	"time"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/process"
	"github.com/retrydrill/retrydrill/internal/rest"
)

// tick is how often the watch looks at what raises no event: the workers' processes. Once they have long been still, slowTick is.
const tick, slowTick = 40 * time.Millisecond, 120 * time.Millisecond

// watch is the one way in which a trial waits. While it waits, it measures worker time.
// Each of its loops ends by itself when the trial cannot go on.
type watch struct {
	ctx     context.Context
	record  *history.Recorder
	workers *roster
	// urgent reports whether something has happened that a poll must not sleep through.
	urgent func() bool

	load *Load

	began time.Time
	meter rest.Meter
	// stirred is when the workers were last seen to run, or had their clocks moved.
	stirred time.Time
	// asked is how long the target took to answer the harness's last question.
	asked time.Duration
}

// going reports whether the trial can go on.
func (w *watch) going() bool { return w.ctx.Err() == nil && !w.record.Failed() }

// since is the worker time that has passed since an instant.
func (w *watch) since(at time.Time) rest.Span { return w.meter.Since(at) }

// quiet is the time since the last progress.
func (w *watch) quiet() rest.Span { return w.since(w.record.Progressed()) }

// looks yields the time since it began: at once, and again whenever something has happened or a tick has passed.
func (w *watch) looks() iter.Seq[rest.Span] {
	return func(yield func(rest.Span) bool) {
		for began := time.Now(); w.going() && yield(w.since(began)); {
			w.next(tick)
		}
	}
}

// while waits for as long as a condition holds.
func (w *watch) while(waiting func(waited rest.Span) bool) {
	for waited := range w.looks() {
		if !waiting(waited) {
			return
		}
	}
}

// sleep lets real time pass.
func (w *watch) sleep(pause time.Duration) {
	for until := time.Now().Add(pause); w.going() && time.Now().Before(until); {
		w.next(time.Until(until))
	}
}

// polls paces questions to the target, which cost it work: soon after something has happened, and ever more rarely after that.
func (w *watch) polls() iter.Seq[*poller] {
	return func(yield func(*poller) bool) {
		for p := (&poller{watch: w, began: time.Now()}); w.going() && yield(p); p.acted = false {
			if !p.acted {
				p.rest()
			}
		}
	}
}

// poller is the state of one loop over polls.
type poller struct {
	watch *watch
	began time.Time
	pause time.Duration
	// acted is set by a round that did something, so that the next follows at once.
	acted bool
}

func (p *poller) work() rest.Work {
	return rest.Work{Waiting: p.watch.since(p.began), Quiet: p.watch.quiet()}
}

// rest lasts longer after a question that took long, so that on a loaded machine questions do not take the CPU from the work.
func (p *poller) rest() {
	const shortest, longest = 5 * time.Millisecond, 250 * time.Millisecond
	w, began := p.watch, time.Now()
	p.pause = max(min(max(2*p.pause, shortest), longest), min(w.asked*3, longest*2))
	for w.going() && time.Since(began) < p.pause && !w.urgent() {
		w.next(p.pause - time.Since(began))
		if w.record.Progressed().After(began) {
			p.pause = 0
		}
	}
}

// next returns when something has happened, when the next look at the workers is due, or after the longest time.
func (w *watch) next(longest time.Duration) {
	looked := later(w.meter.Looked(), w.began)
	nextLook := looked.Add(tick)
	if looked.Sub(later(later(w.stirred, w.began), w.record.Progressed())) > 10*tick { // the wait is a long one
		nextLook = looked.Add(slowTick)
	}
	timer := time.NewTimer(min(longest, time.Until(nextLook)))
	defer timer.Stop()
	select {
	case <-w.record.Changed():
	case <-timer.C:
	case <-w.ctx.Done():
	}
	if !time.Now().Before(nextLook) {
		look := w.workers.look()
		w.meter.Add(time.Now(), look)
		if look.Activity == process.Busy {
			w.stirred = time.Now()
		}
		w.load.note(w, time.Since(later(w.stirred, w.record.Progressed())) > 2*tick)
	}
}
