package trial

import (
	"fmt"
	"net"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/retrydrill/retrydrill/internal/check"
	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/wire"
)

// A trial's history is bounded.
const (
	maxRequests = 10_000
	maxWeight   = 64 << 20
)

// exchange is one request on its way through the gates.
type exchange struct {
	*fake.Exchange
	t    *Trial
	w    http.ResponseWriter
	r    *http.Request
	n    int
	trap *trap
	// step is that of the trap, or the zero Step.
	step plan.Step
	// cut is set once the sender's connection is gone.
	cut bool
}

func (t *Trial) serve(m *member, d *destination, w http.ResponseWriter, r *http.Request) {
	if d = t.addressed(m, d, r); d == nil {
		http.Error(w, "Blocked by retrydrill: only the fake destinations can be reached.", http.StatusForbidden)
		return
	}
	x := &exchange{Exchange: d.Receive(r), t: t, w: w, r: r}
	if !x.arrive(m, d) {
		http.Error(w, "The trial is over.", http.StatusServiceUnavailable)
		return
	}
	defer t.locked(func() { t.open-- })
	switch x.step.Fault {
	case plan.LoseRequest:
		x.drop(history.Dropped)
	case plan.Unavailable:
		x.Refuse(history.Unavailable)
		x.respond()
	case plan.Throttle:
		x.Refuse(history.Throttled)
		x.respond()
	default:
		x.pass(d)
	}
}

// addressed returns the destination that a request is for: the listener's own, unless it came as to a proxy.
func (t *Trial) addressed(m *member, own *destination, r *http.Request) *destination {
	host, _, err := net.SplitHostPort(r.Host)
	if err != nil {
		host = r.Host
	}
	fronts := view(t, func() []*wire.Front { return m.fronts })
	if i := slices.IndexFunc(fronts, func(f *wire.Front) bool { return f.Addr() == r.Host }); i >= 0 {
		return t.destinations[i]
	}
	if !r.URL.IsAbs() && t.provider(host) == nil {
		return own
	}
	return t.answersFor(m, host)
}

// answersFor returns the destination that stands in for a host, and notes an attempt to reach any other.
func (t *Trial) answersFor(m *member, host string) *destination {
	d := t.provider(host)
	if d == nil {
		t.locked(func() {
			blocked := history.Mark{Kind: history.Blocked, Worker: m.Name, Text: host}
			if len(t.history.Marks) < maxRequests && !slices.ContainsFunc(t.history.Marks, func(old history.Mark) bool {
				return old.Kind == blocked.Kind && old.Text == host
			}) {
				t.markLocked(blocked)
			}
		})
	}
	return d
}

func (t *Trial) provider(host string) *destination {
	for _, d := range t.destinations {
		for _, pattern := range d.contract.Hosts() {
			if match, _ := path.Match(pattern, strings.ToLower(host)); match {
				return d
			}
		}
	}
	return nil
}

// arrive records the request and finds its trap. It reports whether the trial still takes requests.
func (x *exchange) arrive(m *member, d *destination) (taken bool) {
	t := x.t
	r := history.Request{Destination: d.contract.Name(), Call: x.Call(), Reused: wire.ConnOf(x.r).Reused()}
	t.locked(func() {
		if t.weight += len(r.Body) + len(r.URL); len(t.history.Requests) >= maxRequests || t.weight > maxWeight {
			t.failLocked(fmt.Errorf("the target floods the destination: a trial takes %d requests and %d MiB", maxRequests, maxWeight>>20))
		}
		if taken = t.err == nil && t.ctx.Err() == nil; !taken {
			return
		}
		r.N, r.Worker, r.Delivery, r.Arrived = len(t.history.Requests)+1, m.Name, t.deliveryOf(m), t.moment()
		if r.Class == history.Write {
			r.Write, t.stirred = check.Classify(&t.history, &r), time.Now()
		}
		if x.trap = t.spring(&r); x.trap != nil {
			x.trap.sender, x.trap.request, x.step = m, r.N, x.trap.Step
			r.Fault = string(x.step.Fault)
		}
		t.hideCredentials(r.Header)
		t.history.Requests, x.n = append(t.history.Requests, r), r.N
		t.open++
	})
	return taken
}

// deliveryOf returns the delivery that a worker is busy with, if there is just one. It needs the lock.
func (t *Trial) deliveryOf(m *member) (delivery int) {
	for _, c := range t.calls {
		if c.member == m && c.delivery != 0 {
			if delivery != 0 {
				return 0
			}
			delivery = c.delivery
		}
	}
	return delivery
}
