package scenarios

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/retrydrill/retrydrill/harness"
)

// scenario tells one story of failure, in variants that depend on what the clean run showed.
type scenario struct {
	id, story string
	variants  func(*stage)
}

// stage is where a scenario lays out its variants.
type stage struct {
	harness.Facts
	story    string
	variants []*variant
}

// variant is one trial of a scenario. Settling follows its steps, and then it must BeRetrySafe.
type variant struct {
	name, story string
	steps       play
	// write says which write it is aimed at, where there are several.
	write string
	// skip, if set, says why it cannot apply, and what to add.
	skip string
	// slow ones are started first, so that their waiting overlaps the others' work.
	slow bool
	// onlyIfNamed is set on one that is aimed at a spared write, statement or turn.
	onlyIfNamed bool
	// unlikely is set on one that is aimed at a write whose repeats do no harm, and so is not among the likeliest.
	unlikely bool
	// repeats is set on one that could not differ from another trial.
	repeats bool
}

type play func(t *harness.Trial, op harness.Operation)

func (s *stage) add(name, story string, steps play) *variant {
	v := &variant{name: name, story: story, steps: steps}
	s.variants = append(s.variants, v)
	return v
}

// skip says why the scenario, or the named variant, cannot apply, and what to add.
func (s *stage) skip(name, format string, args ...any) {
	s.add(name, s.story, nil).skip = fmt.Sprintf(format, args...)
}

// hasDestination skips the scenario if there is no write to aim it at.
func (s *stage) hasDestination() bool {
	if len(s.Writes) == 0 {
		s.skip("", "It breaks a write to a destination, and destination is none.")
	}
	return len(s.Writes) > 0
}

// skipIfEmpty skips a scenario that has no variant, for the first reason that is not empty.
func (s *stage) skipIfEmpty(reasons ...string) {
	if len(s.variants) == 0 {
		s.skip("", "%s", cmp.Or(reasons...))
	}
}

// start starts long-lived workers before the part of a story that must not wait for them.
func (s *stage) start(t *harness.Trial, workers ...string) {
	if s.LongLived {
		for _, name := range workers {
			t.Worker(name).Start()
		}
	}
}

// readStatus records what the target has stored, if it can be asked, so that a later change shows.
func (s *stage) readStatus(t *harness.Trial, op harness.Operation) {
	if s.HasStatus {
		t.Status(op)
	}
}

// write is one of the clean run's writes, as a place for a fault.
type write struct {
	harness.Write
	stage *stage
	on    harness.Option
}

// eachWrite yields every write of the clean run.
func (s *stage) eachWrite(yield func(write) bool) {
	for _, w := range s.Writes {
		earlier := len(s.variants)
		more := yield(write{w, s, harness.OnWrite(w.N)})
		s.spareFrom(earlier, w.Spared)
		if !more {
			return
		}
	}
}

// spareFrom says of the variants from an index on whether they run only if they are named.
func (s *stage) spareFrom(index int, spared bool) {
	for _, v := range s.variants[index:] {
		v.onlyIfNamed = spared
	}
}

// lastWrite returns the last write that the delivery itself makes, rather than a webhook.
func (s *stage) lastWrite() (last write) {
	for w := range s.eachWrite {
		if w.N == 1 || !w.AfterWebhook {
			last = w
		}
	}
	return last
}

// variantName leaves the plain name to the first write.
func (w write) variantName(name string) string {
	if w.N == 1 {
		return name
	}
	return fmt.Sprintf("%s-write-%d", name, w.N)
}

// add adds a variant that tries its fault on this write.
func (w write) add(name, story string, steps play) *variant {
	v := w.stage.add(w.variantName(name), story, steps)
	v.unlikely = w.Free
	if writes := len(w.stage.Writes); writes > 1 {
		v.write = fmt.Sprintf("write %d of %d: %s", w.N, writes, w.Route)
	}
	return v
}

// inject adds a variant with one delivery, which meets a fault at this write.
func (w write) inject(name, story string, fault harness.Fault, options ...harness.Option) *variant {
	return w.add(name, story, func(t *harness.Trial, op harness.Operation) {
		t.Inject(fault, append([]harness.Option{w.on}, options...)...)
		t.Worker("a").Deliver(op)
	})
}

// hold delivers an operation to worker a, and returns when this write is held.
func (w write) hold(t *harness.Trial, op harness.Operation, point harness.Point, options ...harness.Option) harness.Gate {
	gate := t.Hold(point, append([]harness.Option{w.on}, options...)...)
	t.Worker("a").Deliver(op)
	gate.Wait()
	return gate
}

// holdWithRival is hold with a second worker up. Either of the two may be the sender.
func (w write) holdWithRival(t *harness.Trial, op harness.Operation, point harness.Point) harness.Gate {
	w.stage.start(t, "a", "b")
	return w.hold(t, op, point)
}

// crash kills worker a with this write held, so that it never sees a response.
func (w write) crash(t *harness.Trial, op harness.Operation, point harness.Point) {
	gate := w.hold(t, op, point)
	t.Worker("a").Kill()
	gate.Drop()
}

// inWords writes a duration without its zero parts: 1h, not 1h0m0s.
func inWords(d fmt.Stringer) string {
	return strings.Replace(strings.Replace(d.String(), "m0s", "m", 1), "h0m", "h", 1)
}
