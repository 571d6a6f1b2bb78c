package explain_test

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"testing"

	"github.com/retrydrill/retrydrill/internal/explain"
	"github.com/retrydrill/retrydrill/internal/history"
	_ "github.com/retrydrill/retrydrill/internal/protocols" // each protocol has advice of its own
	"github.com/retrydrill/retrydrill/internal/result"
)

// storedTrial is one trial of the detection benchmark. To store them anew, run this in detection/:
//
//	go test -tags detection -timeout 60m -run Benchmark . -update
type storedTrial struct {
	Name string
	storedOutline
	// History has no contracts and kinds in its setting if they are those of the trial before.
	History *history.History
}

// storedOutline is a judgement without its words.
type storedOutline struct {
	Verdict             result.Verdict
	Findings, Questions []string
}

func storedOutlineOf(t result.Trial) storedOutline {
	o := storedOutline{Verdict: t.Verdict}
	for _, f := range t.Findings {
		o.Findings = append(o.Findings, fmt.Sprint(f.Severity, " ", f.Rule, " ", f.Cause))
	}
	for _, q := range t.Questions {
		o.Questions = append(o.Questions, q.ID)
	}
	return o
}

func TestTheBenchmarksHistoriesKeepTheirVerdicts(t *testing.T) {
	file, err := os.Open("testdata/benchmark.jsonl.gz")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	var before history.Setting
	verdicts := map[result.Verdict]int{}
	for lines := json.NewDecoder(text); ; {
		var stored storedTrial
		if err := lines.Decode(&stored); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		if s := &stored.History.Setting; s.Contracts == nil && s.Kinds == nil {
			s.Contracts, s.Kinds = before.Contracts, before.Kinds
		}
		before = stored.History.Setting
		verdicts[stored.Verdict]++
		if got := storedOutlineOf(explain.Conclude(stored.History)); !reflect.DeepEqual(got, stored.storedOutline) {
			t.Errorf("%s\n got %q\nwant %q", stored.Name, got, stored.storedOutline)
		}
	}
	t.Log(verdicts)
	if verdicts[result.Pass] == 0 || verdicts[result.Fail] == 0 || verdicts[result.Inconclusive] == 0 {
		t.Error("want stored trials with each verdict")
	}
}
