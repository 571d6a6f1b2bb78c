package drill

import (
	"fmt"
	"testing"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

func TestOnlyOneReasonInARowStopsARun(t *testing.T) {
	failed := func(reason string) result.Trial {
		return result.Trial{Reason: reason, History: &history.History{Marks: []history.Mark{{Kind: history.Error}}}}
	}
	for name, between := range map[string]result.Trial{
		"another reason":     failed("the disk is full"),
		"a trial that began": {History: &history.History{Deliveries: []history.Delivery{{}}}},
	} {
		var s starts
		for n := range 2 * mostFailedStarts {
			trial := failed(fmt.Sprint("port ", n, " is taken"))
			if n == mostFailedStarts-1 {
				trial = between
			}
			if stops := s.add(trial); stops != (n == 2*mostFailedStarts-1) {
				t.Errorf("%s: after trial %d, stopping is %v", name, n+1, stops)
			}
		}
	}
}
