package trial

import (
	"cmp"
	"context"
	"errors"
	"net"
	"slices"
	"strconv"
	"time"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/rest"
	"github.com/retrydrill/retrydrill/internal/target"
)

// Observation runs a target without faults, to see what it does. Nothing is judged.
type Observation struct {
	driver *driver
	worker *worker
}

// Observe makes fresh peers and one worker. The caller must Close it.
func (r *Run) Observe(ctx context.Context) *Observation {
	o := &Observation{driver: r.newDriver(ctx, Label{Scenario: "clean", Variant: "observed"}, try{clean: true})}
	if o.driver.going() {
		o.worker = o.driver.worker("a")
	}
	return o
}

// Start starts the long-lived processes, and waits until they listen, end or sleep. It returns the ports that they listen on,
// with their DRILL_PORT as 0, and whether they still run.
func (o *Observation) Start() (ports []int, running bool) {
	const asleep, longest = 3 * time.Second, time.Minute
	d, w := o.driver, o.worker
	if !d.going() {
		return nil, false
	}
	d.ready(w)
	d.watch.while(func(waited rest.Span) bool {
		ports = w.Listening()
		return w.Up() && waited.Asleep < asleep && waited.Lived < longest && (len(ports) == 0 || !d.calm())
	})
	if own := slices.Index(ports, w.Port()); own >= 0 {
		ports[own] = 0
	}
	return ports, w.Up()
}

// Dial connects to one of those ports.
func (o *Observation) Dial(ctx context.Context, port int) (net.Conn, error) {
	return o.worker.Dial(ctx, "tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(cmp.Or(port, o.worker.Port()))))
}

// Deliver hands over one operation, and waits until the target has done all that it will.
func (o *Observation) Deliver() {
	if d := o.driver; d.going() {
		d.handOver(o.worker, 1, false, target.Caller{})
		d.drain(true)
		d.awaitIdle()
	}
}

// Close returns what happened, and an error with the end of the worker's log if it ended by itself or could not be run.
func (o *Observation) Close() (h *history.History, failure error) {
	if w := o.worker; w != nil && w.Died() != nil {
		failure = w.Blame(w.Died())
	}
	o.driver.close()
	h = o.driver.stored()
	if i := slices.IndexFunc(h.Marks, func(m history.Mark) bool { return m.Kind == history.Error }); i >= 0 {
		failure = errors.New(h.Marks[i].Text)
	}
	return h, failure
}
