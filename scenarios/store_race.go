package scenarios

import "github.com/retrydrill/retrydrill/harness"

var storeRace = scenario{"store-race", "A worker is held before each of its statements in turn, while a second one works.", func(s *stage) {
	for st := range s.eachStatement {
		if !st.Races {
			continue
		}
		if st.Stalled != 0 {
			st.add("recover", "Recover is held before a statement while the slow job ends.", func(t *harness.Trial, op harness.Operation) {
				gate, finishSlowJob := st.hold(t, op, harness.BeforeStatement)
				finishSlowJob()
				gate.Release()
			})
			continue
		}

		point, when := harness.BeforeStatement, "before a statement"
		if st.Polled {
			point, when = harness.AfterStatement, "after a poll that found work"
		}
		race := func(name, what string, rival play) {
			st.add(name, "A worker is held "+when+", while a second one gets "+what+".", func(t *harness.Trial, op harness.Operation) {
				s.start(t, "a", "b")
				gate, _ := st.hold(t, op, point)
				rival(t, op)
				if st.InRecover {
					t.Recover()
				}
				gate.Release()
			})
		}
		race("same-operation", "the same operation", func(t *harness.Trial, op harness.Operation) { t.Other().Deliver(op) })
		race("other-operation", "another operation", func(t *harness.Trial, _ harness.Operation) { t.Other().Deliver(t.Operation()) })
		if st.hasEvents() {
			race("webhook", "the operation's webhooks", func(t *harness.Trial, _ harness.Operation) { t.SendWebhooks(harness.Again) })
		}
	}
	s.skipIfEmpty(s.NoStatements, "No hold at a statement of the clean runs could differ from another trial.")
}}
