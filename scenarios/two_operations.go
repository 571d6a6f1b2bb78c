package scenarios

import "github.com/retrydrill/retrydrill/harness"

var twoOperations = scenario{"two-operations", "Two operations are under way together, and only one of them meets a fault.", func(s *stage) {
	if !s.hasDestination() {
		return
	}
	w := s.ownWrite()
	if w.AfterWebhook {
		s.skip("", "Every write waits for a webhook, and no webhook is sent while a write is held, so two operations would not overlap.")
		return
	}

	if w.InBackground {
		s.add("outage", "Two operations queue up behind a third, and only one of their writes gets a 503.", w.outageInBacklog)
	} else {
		s.add("outage", "One operation waits for its response, while another one's write gets a 503.", func(t *harness.Trial, op harness.Operation) {
			gate := w.holdWithNeighbour(t, op, harness.AfterCommit)
			t.Inject(harness.Unavailable, w.on, harness.Required())
			s.neighbour(t).Deliver(t.Operation())
			gate.Release()
		})
	}

	if s.takesSignals("kill") {
		s.add("kill", "One operation's write is held, a later operation finishes, and the worker is killed.", func(t *harness.Trial, op harness.Operation) {
			gate := w.holdWithNeighbour(t, op, harness.BeforeKey)
			later := t.Operation()
			s.neighbour(t).Deliver(later)
			t.Sender().Kill()
			gate.Drop()
			t.Worker("b").TakeOver(op)
		})
	}
}}

// outageInBacklog keeps the consumer busy while two more operations arrive, so that one which takes batches gets both in one.
func (w write) outageInBacklog(t *harness.Trial, op harness.Operation) {
	gate := w.hold(t, op, harness.AfterCommit)
	// The 503 is for the second write, since a batch that stops at its first record has sent nothing that it could repeat.
	// A target that sends batches may put both operations in one request.
	if w.Entries == 0 {
		t.InjectToxic(harness.Toxic{Type: "latency", Attributes: map[string]int{"latency": 1}}, w.on)
	}
	t.Inject(harness.Unavailable, w.on, harness.Required())
	t.Worker("a").Enqueue(t.Operation())
	t.Worker("a").Enqueue(t.Operation())
	gate.Release()
}

// ownWrite returns the delivery's last write that every operation must make, unlike a get-or-create.
func (s *stage) ownWrite() write {
	own := s.lastWrite()
	for w := range s.eachWrite {
		if w.Required && !w.AfterWebhook {
			own = w
		}
	}
	return own
}

// sharesWorker reports whether a second operation goes to the worker of the first, where the two share the most.
// That worker's requests must then show which operation they are for.
func (s *stage) sharesWorker() bool {
	return s.Background || (s.DeliversByHTTP && s.SendsParams && len(s.Turns) == 0)
}

// holdWithNeighbour is hold with the worker for a second operation up.
func (w write) holdWithNeighbour(t *harness.Trial, op harness.Operation, point harness.Point) harness.Gate {
	if w.stage.sharesWorker() {
		return w.hold(t, op, point)
	}
	return w.holdWithRival(t, op, point)
}

// neighbour returns the worker for a second operation, while a write of the first is held.
func (s *stage) neighbour(t *harness.Trial) harness.Worker {
	if s.sharesWorker() {
		return t.Worker("a")
	}
	return t.Other()
}
