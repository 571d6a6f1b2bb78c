package scenarios

import (
	"time"

	"github.com/retrydrill/retrydrill/harness"
	"github.com/retrydrill/retrydrill/internal/trial"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

var keyExpiry = scenario{"key-expiry", "The operation resumes after the destination has forgotten its key.", func(s *stage) {
	horizon, shortest, longest := time.Duration(s.target.RetryHorizon), time.Duration(0), time.Duration(0)
	expiring := func(w write, name, story string, steps play) {
		variant := w.add(name, story, steps)
		variant.Expires, variant.Slow = true, true
	}
	for w := range s.eachWrite {
		life := w.destination().Facts().KeyLife()
		if life > 0 && (shortest == 0 || life < shortest) {
			shortest = life
		}
		if life == 0 || (horizon > 0 && horizon <= life) {
			continue
		}
		longest = max(longest, life)

		expiring(w, "killed", "The worker is killed after the commit. The operation resumes when its key has expired.",
			func(t *harness.Trial, op harness.Operation) {
				w.crash(t, op, harness.AfterCommit)
				t.Advance(trial.Past(life))
				t.Worker("b").TakeOver(op)
			})

		expiring(w, "responses-lost", "Every response is lost. The operation resumes when its key has expired.",
			func(t *harness.Trial, op harness.Operation) {
				t.Inject(harness.Reset, w.on, harness.Throughout())
				t.Worker("a").Deliver(op)
				t.Advance(trial.Past(life))
				t.Worker("b").TakeOver(op)
			})

		if w.destination().Paged() {
			expiring(w, "crowded", "The worker is killed after the commit. By the time its key has expired, the effect is off a list's first page.",
				func(t *harness.Trial, op harness.Operation) {
					w.crash(t, op, harness.AfterCommit)
					t.Crowd()
					t.Advance(trial.Past(life))
					t.Worker("b").TakeOver(op)
				})
		}
	}

	switch {
	case shortest == 0:
		s.skip("", "The destination has no keys that expire.")
	case longest == 0:
		s.skip("", "Callers give up after %s (retry_horizon), and keys live for %s.", s.target.RetryHorizon, yamlfile.Duration(shortest))
	default:
		s.add("after-success", "The operation succeeds, and is delivered again when its key has expired.",
			func(t *harness.Trial, op harness.Operation) {
				t.Worker("a").Deliver(op)
				t.Advance(trial.Past(longest))
				t.Worker("b").Deliver(op)
			}).Expires = true
	}
}}
