package scenarios

import (
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/harness"
	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/drill"
	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/trial"
)

var catalogue = []scenario{
	clean, lostResponse, concurrentWorkers, workerRestart, paramMismatch, keyExpiry, sameContent, redelivery, manualReview,
	lostRequest, lateRequest, staleLock, errorAfterCommit, lookupLag, declined, outage, tenantScope,
	storeFailure, duplicateWebhook, webhookRace,
}

// scenario tells one story of failure, in variants that depend on what the clean run showed.
type scenario struct {
	id, story string
	variants  func(*stage)
}

// stage is where a scenario lays out its variants.
type stage struct {
	trial.Baseline
	run      *trial.Run
	target   *config.Target
	story    string
	variants []drill.Variant
}

// play is the steps of one trial. Settling follows.
type play func(t *harness.Trial, op harness.Operation)

func (s *stage) add(name, story string, steps play) *drill.Variant {
	s.variants = append(s.variants, drill.Variant{Name: name, Story: story, Play: func(engine *trial.Trial) {
		t := (*harness.Trial)(engine)
		steps(t, t.Operation())
	}})
	return &s.variants[len(s.variants)-1]
}

// skip says why the scenario, or the named variant, cannot apply, and what to add.
func (s *stage) skip(name, format string, args ...any) {
	s.variants = append(s.variants, drill.Variant{Name: name, Story: s.story, Skip: fmt.Sprintf(format, args...)})
}

// write is one of the clean run's writes, as a place for a fault.
type write struct {
	history.CleanWrite
	stage *stage
	n     int
	on    harness.Option
}

// eachWrite yields every write of the clean run.
func (s *stage) eachWrite(yield func(write) bool) {
	for i, w := range s.Writes {
		if !yield(write{w, s, i + 1, harness.OnWrite(i + 1)}) {
			return
		}
	}
}

// lastWrite returns the last write that the delivery itself makes, rather than a webhook.
func (s *stage) lastWrite() (last write) {
	for w := range s.eachWrite {
		if w.n == 1 || !w.AfterWebhook {
			last = w
		}
	}
	return last
}

// add adds a variant that tries its fault on this write. Those of the first write have the plain name.
func (w write) add(name, story string, steps play) *drill.Variant {
	if w.n > 1 {
		name = fmt.Sprintf("%s-write-%d", name, w.n)
	}
	if len(w.stage.Writes) > 1 {
		story = fmt.Sprintf("%s (Write %d of %d: %s.)", story, w.n, len(w.stage.Writes), w.Route)
	}
	return w.stage.add(name, story, steps)
}

// inject adds a variant with one delivery, which meets a fault at this write.
func (w write) inject(name, story string, fault harness.Fault, options ...harness.Option) *drill.Variant {
	return w.add(name, story, func(t *harness.Trial, op harness.Operation) {
		t.Inject(fault, append([]harness.Option{w.on}, options...)...)
		t.Worker("a").Deliver(op)
	})
}

// hold delivers an operation to worker a, and returns when this write is held.
func (w write) hold(t *harness.Trial, op harness.Operation, point harness.Point) harness.Gate {
	gate := t.Hold(point, w.on)
	t.Worker("a").Deliver(op)
	gate.Wait()
	return gate
}

// crash kills worker a with this write held, so that it never sees a response.
func (w write) crash(t *harness.Trial, op harness.Operation, point harness.Point) {
	gate := w.hold(t, op, point)
	t.Worker("a").Kill()
	gate.Drop()
}

// required reports whether an operation must have an effect of this write's kind.
func (w write) required() bool {
	return slices.ContainsFunc(w.stage.Expect, func(e history.Expectation) bool { return e.Kind == w.Kind && e.Min > 0 })
}

func (w write) destination() *fake.Contract {
	contracts := w.stage.run.Config.Contracts
	return contracts[slices.IndexFunc(contracts, func(c *fake.Contract) bool { return c.Name() == w.Destination })]
}

// Catalogue returns the built-in scenarios. It is for the retrydrill command, and of no use elsewhere.
func Catalogue() []drill.Scenario {
	var all []drill.Scenario
	for _, s := range catalogue {
		all = append(all, drill.Scenario{ID: s.id, Story: s.story, Variants: func(run *trial.Run) []drill.Variant {
			stage := &stage{Baseline: run.Baseline, run: run, target: &run.Config.Target, story: s.story}
			s.variants(stage)
			return stage.variants
		}})
	}
	return all
}
