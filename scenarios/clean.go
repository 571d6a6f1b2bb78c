package scenarios

import "github.com/retrydrill/retrydrill/harness"

var clean = scenario{"clean", "No fault. Shows which writes an operation makes.", func(s *stage) {
	s.add("", s.story, func(t *harness.Trial, op harness.Operation) {
		t.Worker("a").Deliver(op)
	})
}}
