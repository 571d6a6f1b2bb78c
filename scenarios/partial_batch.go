package scenarios

import "github.com/retrydrill/retrydrill/harness"

var partialBatch = scenario{"partial-batch", "One entry of a batch is refused inside a success.", func(s *stage) {
	for w := range s.eachWrite {
		if w.Entries > 0 {
			w.inject("first", "The batch succeeds, but its answer says that the first entry failed. A new attempt would succeed.", harness.RefuseFirstEntry)
		}
		if w.Entries > 1 {
			w.inject("last", "The batch succeeds, but its answer says that the last entry failed. A new attempt would succeed.", harness.RefuseLastEntry)
		}
	}
	s.skipIfEmpty("No write is a batch that can fail in part. That takes SendMessageBatch, or a route with each whose answer shows refused entries.")
}}
