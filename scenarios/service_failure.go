package scenarios

import "github.com/retrydrill/retrydrill/harness"

var serviceFailure = scenario{"service-failure", "The connections to a broker or another service are closed, or silently dropped.", func(s *stage) {
	if len(s.Services) == 0 {
		s.skip("", "The target has no service. If it uses a broker, a cache or another server, add that under target.services.")
	}
	for _, service := range s.Services {
		if service.Gated {
			s.skip("any-service-"+service.Name, "The requests to %s get faults one by one, in lost-response, lost-request and unreachable.", service.Name)
			continue
		}
		s.breakService(service, "close", "closed", (*harness.Trial).CloseService)
		s.breakService(service, "drop", "silently dropped", (*harness.Trial).DropService)
	}
}}

// breakService adds the variants for one way to break one service.
func (s *stage) breakService(service harness.Service, verb, broken string, breakIt func(*harness.Trial, string)) {
	between, held := verb+"-between-service-"+service.Name, verb+"-held-service-"+service.Name
	story := "The connections to " + service.Name + " are " + broken
	if !service.Used {
		for _, name := range []string{between, held} {
			s.skip(name, "The operation did not use the service %s in the clean runs. Point the target at its DRILL_SERVICE_ variable.", service.Name)
		}
		return
	}
	s.add(between, story+" between two operations.", func(t *harness.Trial, op harness.Operation) {
		t.Worker("a").Deliver(op)
		next := t.Operation()
		breakIt(t, service.Name)
		t.Worker("a").Deliver(next)
	}).slow = verb == "drop"

	switch {
	case len(s.Writes) == 0:
		s.skip(held, "It holds a write to a destination, and destination is none.")
	case !service.UsedAfterWrite:
		s.skip(held, "The operation did not use the service %s after its write in the clean runs, so it would not feel the fault.", service.Name)
	default:
		s.add(held, story+" while a write is held after its commit.", func(t *harness.Trial, op harness.Operation) {
			gate := s.lastWrite().hold(t, op, harness.AfterCommit)
			breakIt(t, service.Name)
			gate.Release()
		}).slow = verb == "drop"
	}
}
