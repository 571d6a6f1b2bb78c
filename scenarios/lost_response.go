package scenarios

import "github.com/retrydrill/retrydrill/harness"

var lostResponse = scenario{"lost-response", "The destination commits, and its response is lost.", func(s *stage) {
	if len(s.Writes) == 0 {
		s.lostReplies()
		return
	}
	for w := range s.eachWrite {
		w.inject("reset", "The destination commits; the connection is reset.", harness.Reset)
		w.inject("close", "The destination commits; the connection is closed without a byte.", harness.Close)
		if w.isMail() {
			s.skip(w.variantName("cut-body"), "The reply to a mail is one line, with no body to cut.")
			w.inject("before-quit", "The mail gets its 250; the connection is closed before QUIT.", harness.CutBeforeQuit)
		} else {
			w.inject("cut-body", "The destination commits; the response stops half way.", harness.CutBody)
		}
		w.inject("hang", "The destination commits, and says nothing until the client gives up.", harness.Hang).slow = true
		w.inject("whole-delivery", "Every response is lost until the delivery ends, so the client's own retries do not help.",
			harness.Reset, harness.Throughout()).slow = true

		if s.LongLived && s.RealTimers {
			w.add("late-retry", "The response is lost, and the workers are watched for two minutes of real time.",
				func(t *harness.Trial, op harness.Operation) {
					t.Inject(harness.Reset, w.on)
					t.Worker("a").Deliver(op)
					t.Outwait()
				}).slow = true
		}

		later := "It resumes later, while its key still lives."
		if w.isMail() {
			later = "It resumes later."
		}
		w.add("resumed-later", "Every response of the first delivery is lost. "+later,
			func(t *harness.Trial, op harness.Operation) {
				t.Inject(harness.Reset, w.on, harness.Throughout())
				t.Worker("a").Deliver(op)
				t.Advance(s.WithinRetention)
				t.Worker("b").TakeOver(op)
			}).slow = true

		if w.Reused && !w.isMail() {
			w.add("new-connection", "The response is lost on a connection that has not been used before.",
				func(t *harness.Trial, op harness.Operation) {
					t.NewConnections()
					t.Inject(harness.Close, w.on)
					t.Worker("a").Deliver(op)
				})
		}
	}

	if !s.LongLived || !s.RealTimers {
		s.skip("late-retry", "It is only for long-lived workers whose timers cannot be fired, and whose config states no timeouts.watch.")
		s.variants[len(s.variants)-1].onlyIfNamed = true
	}

	if w := s.lastWrite(); s.LongLived {
		w.add("reused-connection", "After another operation has warmed it up, the connection closes in place of the response.",
			func(t *harness.Trial, warmUp harness.Operation) {
				t.Worker("a").Deliver(warmUp)
				t.Inject(harness.Close, w.on)
				t.Worker("a").Deliver(t.Operation())
			})
	}
}}
