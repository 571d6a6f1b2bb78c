package scenarios

import (
	"time"

	"github.com/retrydrill/retrydrill/harness"
)

var slowResponse = scenario{"slow-response", "The destination commits, and its answer comes late or in a trickle.", func(s *stage) {
	for w := range s.eachWrite {
		slow := func(story string, toxic harness.Toxic) {
			w.add(toxic.Type, story, func(t *harness.Trial, op harness.Operation) {
				t.InjectToxic(toxic, w.on)
				t.Worker("a").Deliver(op)
			}).slow = true
		}
		const longestLatency = 60_000
		latency := min(max(int(s.Delay.Milliseconds()/2), 1), longestLatency)
		slow("The destination commits. Its answer comes after "+inWords(time.Duration(latency)*time.Millisecond)+".",
			harness.Toxic{Type: "latency", Attributes: map[string]int{"latency": latency}})
		if w.isMail() {
			s.skip(w.variantName("bandwidth"), "The reply to a mail is too short to come in a trickle.")
			continue
		}
		slow("The destination commits. Its answer comes in pieces, at 1 KB a second.",
			harness.Toxic{Type: "bandwidth", Attributes: map[string]int{"rate": 1}})
	}
}}
