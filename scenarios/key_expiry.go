package scenarios

import (
	"cmp"
	"time"

	"github.com/retrydrill/retrydrill/harness"
)

var keyExpiry = scenario{"key-expiry", "The operation resumes after the destination has forgotten its key.", func(s *stage) {
	if !s.hasDestination() {
		return
	}
	var anyExpires bool
	var pastAllKeys time.Duration
	for w := range s.eachWrite {
		anyExpires = anyExpires || w.KeyLife > 0
		if w.KeyLife == 0 || (s.RetryHorizon > 0 && s.RetryHorizon <= w.KeyLife) {
			continue
		}
		pastAllKeys = max(pastAllKeys, w.PastKeyLife)

		if s.takesSignals(w.variantName("killed")) {
			w.add("killed", "The worker is killed after the commit. The operation resumes when its key has expired.",
				func(t *harness.Trial, op harness.Operation) {
					w.crash(t, op, harness.AfterCommit)
					t.Advance(w.PastKeyLife)
					t.Worker("b").TakeOver(op)
				}).slow = true
		}

		w.add("responses-lost", "Every response is lost. The operation resumes when its key has expired.",
			func(t *harness.Trial, op harness.Operation) {
				t.Inject(harness.Reset, w.on, harness.Throughout())
				t.Worker("a").Deliver(op)
				t.Advance(w.PastKeyLife)
				t.Worker("b").TakeOver(op)
			}).slow = true

		if w.Paged && s.takesSignals(w.variantName("crowded")) {
			w.add("crowded", "The worker is killed after the commit. By the time its key has expired, the effect is off a list's first page.",
				func(t *harness.Trial, op harness.Operation) {
					w.crash(t, op, harness.AfterCommit)
					t.Crowd()
					t.Advance(w.PastKeyLife)
					t.Worker("b").TakeOver(op)
				}).slow = true
		}
	}

	switch {
	case pastAllKeys > 0:
		s.againAfter(pastAllKeys, "The operation succeeds, and is delivered again when its key has expired.")
	case anyExpires:
		s.skip("", "Callers give up after %s (retry_horizon), before a key expires.", inWords(s.RetryHorizon))
	case s.RedisAges:
		// Just short of the horizon, so that a TTL which equals it is enough.
		late := cmp.Or(s.RetryHorizon-s.RetryHorizon/100, 25*time.Hour)
		s.againAfter(late, "The operation succeeds, and is delivered again when the target's keys in Redis are "+inWords(late)+
			" older. If callers give up sooner, set target.retry_horizon.")
	case s.onlyReal():
		s.skip("", needsFake, "made to forget a key")
	default:
		s.skip("", "The destination has no keys that expire.")
	}
}}

func (s *stage) againAfter(pause time.Duration, story string) {
	s.add("after-success", story, func(t *harness.Trial, op harness.Operation) {
		t.Worker("a").Deliver(op)
		t.Advance(pause)
		t.Worker("b").Deliver(op)
	})
}
