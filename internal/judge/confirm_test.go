package judge_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

const wrongRetry = "a gets; a sends dropped; a sends .amount=7; a says confirmed; settled"

func TestDifferenceIsNoViolationUntilACleanRunRepeatsTheValue(t *testing.T) {
	h := story(wrongRetry)
	if len(h.Setting.Confirmations) != confirmations || !slices.ContainsFunc(Judge(h).Findings, violates) {
		t.Fatalf("got %d confirmations and %+v", len(h.Setting.Confirmations), Judge(h))
	}

	h.Setting.Confirmations[1].Effects[0].Params["amount"] = "8"
	if j := Judge(h); len(j.Findings) > 1 || slices.ContainsFunc(j.Findings, violates) || j.Doubt != "" {
		t.Errorf("with a run that does not repeat the value, got %+v", j)
	}

	h.Setting.Confirmations = nil
	wanted, found := Unconfirmed(h)
	if !found || wanted.Operation.ID != "op-one" || wanted.Operation.Params != first {
		t.Fatalf("the run that is wanted is %+v, %t", wanted, found)
	}
	h.Setting.Confirmations = append(h.Setting.Confirmations, wanted.Confirmation(nil, errors.New("it timed out")))
	_, again := Unconfirmed(h)
	if j := Judge(h); again || slices.ContainsFunc(j.Findings, violates) || !strings.Contains(j.Doubt, "it timed out") {
		t.Errorf("with a run that failed, another is wanted: %t; got %+v", again, j)
	}
}

func TestValueFromBeforeAnyFaultNeedsNoCleanRun(t *testing.T) {
	for _, text := range []string{"a gets; a sends .amount=7 lost", "a gets; a sends .amount=7 dropped; a sends .amount=7", "a gets; a sends dropped; a sends"} {
		if h := story(text); len(h.Setting.Confirmations) > 0 || slices.ContainsFunc(Judge(h).Findings, violates) {
			t.Errorf("%s: got %d confirmations and %+v", text, len(h.Setting.Confirmations), Judge(h).Findings)
		}
	}
}

func TestUnknownSets(t *testing.T) {
	h := story("add unrelated; a gets; b gets op=2")
	if unknown := UnknownSets(h); unknown != nil {
		t.Errorf("got %v for sets that were learned", unknown)
	}
	h.Operations[1].Params.Amount++
	if unknown := UnknownSets(h); len(unknown) != 1 || unknown[0] != h.Operations[1].Params {
		t.Errorf("got %v, want the second operation's", unknown)
	}
}
