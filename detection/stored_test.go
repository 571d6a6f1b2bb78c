package detection

import (
	"encoding/json"
	"sync/atomic"
	"testing"

	"github.com/retrydrill/retrydrill/internal/explain"
	_ "github.com/retrydrill/retrydrill/internal/protocols" // each protocol has advice of its own
	"github.com/retrydrill/retrydrill/internal/result"
	"github.com/retrydrill/retrydrill/reports"
)

var judgedAgain atomic.Int64

// keep is handed each trial that was judged again, and may change it.
var keep = func(*testing.T, result.Trial) {}

// judgeAgain reads a report back, and requires each stored history to give the verdict that stands beside it.
func judgeAgain(t *testing.T, dir string) {
	t.Helper()
	report, err := reports.Read(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, stored := range report.Trials {
		stored = stored.Unfolded()
		if stored.Verdict == result.Skipped || stored.Trimmed {
			continue
		}
		judgedAgain.Add(1)
		if got, want := judgement(explain.Conclude(stored.History)), judgement(stored); got != want {
			t.Errorf("%s, judged again, is\n%s\nand was\n%s", stored.Name(), got, want)
		}
		keep(t, stored)
	}
}

func judgement(t result.Trial) string {
	text, _ := json.Marshal(result.Trial{Verdict: t.Verdict, Reason: t.Reason, Findings: t.Findings, Questions: t.Questions, Operations: t.Operations})
	return string(text)
}
