package judge_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/explain"
	"github.com/retrydrill/retrydrill/internal/story"
)

const wrongRetry = "a gets; a sends dropped; a sends .amount=7; a says confirmed; settled"

func TestDifferenceIsNoViolationUntilACleanRunRepeatsTheValue(t *testing.T) {
	h := story.Tell(wrongRetry)
	if len(h.Setting.Confirmations) != 2 || !slices.ContainsFunc(explain.Conclude(h).Findings, violates) {
		t.Fatalf("got %d confirmations and %+v", len(h.Setting.Confirmations), explain.Conclude(h))
	}

	h.Setting.Confirmations[1].Effects[0].Params["amount"] = "8"
	if j := explain.Conclude(h); len(j.Findings) > 1 || slices.ContainsFunc(j.Findings, violates) || j.Reason != "" {
		t.Errorf("with a run that does not repeat the value, got %+v", j)
	}

	h.Setting.Confirmations = nil
	op, wanted, found := attribute.Wanted(h)
	if !found || op.ID != "op-one" || op.Params != story.First {
		t.Fatalf("the run that is wanted is %+v, %t", wanted, found)
	}
	wanted.Error = "it timed out"
	h.Setting.Confirmations = append(h.Setting.Confirmations, wanted)
	_, _, again := attribute.Wanted(h)
	if j := explain.Conclude(h); again || slices.ContainsFunc(j.Findings, violates) || !strings.Contains(j.Reason, "it timed out") {
		t.Errorf("with a run that failed, another is wanted: %t; got %+v", again, j)
	}
}

func TestValueFromBeforeAnyFaultNeedsNoCleanRun(t *testing.T) {
	for _, text := range []string{"a gets; a sends .amount=7 lost", "a gets; a sends .amount=7 dropped; a sends .amount=7", "a gets; a sends dropped; a sends"} {
		if h := story.Tell(text); len(h.Setting.Confirmations) > 0 || slices.ContainsFunc(explain.Conclude(h).Findings, violates) {
			t.Errorf("%s: got %d confirmations and %+v", text, len(h.Setting.Confirmations), explain.Conclude(h).Findings)
		}
	}
}

func TestUnknownSets(t *testing.T) {
	h := story.Tell("add unrelated; a gets; b gets op=2")
	if unknown := attribute.UnknownSets(h); unknown != nil {
		t.Errorf("got %v for sets that were learned", unknown)
	}
	h.Operations[1].Params.Amount++
	if unknown := attribute.UnknownSets(h); len(unknown) != 1 || unknown[0] != h.Operations[1].Params {
		t.Errorf("got %v, want the second operation's", unknown)
	}
}
