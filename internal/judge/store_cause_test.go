package judge_test

import (
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/explain"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/story"
)

func TestDuplicateAtAStatement(t *testing.T) {
	const sent, again = "given keyless; a gets; a sends; ", "; a sends; a says confirmed; settled"
	table{
		{"a race", sent + "a runs UPDATE hold=before-statement" + again, "read-then-write"},
		{"a crash", sent + "a runs UPDATE hold=before-statement lost unanswered; a killed; a says unknown; a gets" + again, "crash-between-commits"},
		{"a lost statement", sent + "a runs UPDATE fault=lose-request lost unanswered" + again, "crash-between-commits"},
		{"a driver that repeats", sent + "a runs INSERT fault=close lost; a runs INSERT on=1" + again, "statement-rerun"},
		{"a caller that repeats", sent + "a runs INSERT fault=close lost; a says unknown; a gets; a runs INSERT on=1" + again, "commit-in-doubt"},
		{"a lost commit", sent + "a runs COMMIT fault=reset lost" + again, "commit-in-doubt"},
		{"a serialization failure", sent + "a runs COMMIT fault=serialization-failure code=40001" + again, "transaction-rerun"},
		{"a read-only store", "given keyless; store-down; a gets; a runs INSERT code=25006; a sends; a says unknown; a gets" + again, "sent-unrecorded"},
		{"statements that nothing was aimed at", sent + "a runs UPDATE; a says unknown; a gets" + again, "not-remembered"},
		{"no duplicate", sent + "a runs COMMIT fault=reset lost; store-fault; a says unknown; settled", safe},
	}.judge(t, "duplicate-effect")
}

func TestFindingNamesTheWindow(t *testing.T) {
	for before, want := range map[string]string{
		"a runs SELECT~state~FROM~job; b runs DELETE": "between `SELECT state FROM job` and `UPDATE job`",
		"a runs SELECT; a looks":                      "between `GET /payment` and `UPDATE job`",
		"b runs DELETE":                               "before `UPDATE job`",
	} {
		h := story.Tell("given keyless; a gets; " + before + "; a runs UPDATE~job hold=before-statement; b gets; b sends; a sends; settled")
		if got := explain.Conclude(h).Findings[0].Observed; !strings.HasSuffix(got, "Worker a was held "+want+".") {
			t.Errorf("got %q, want it to end in %q", got, want)
		}
	}
}

func TestHeldStatementMustKeepItsSender(t *testing.T) {
	h := story.Tell("a gets; a runs UPDATE hold=before-statement; a sends; a says confirmed; settled")
	s := h.Statement(1)
	h.Marks = append(h.Marks,
		history.Mark{Kind: history.Held, Worker: "a", Statement: 1, At: s.Arrived},
		history.Mark{Kind: history.Released, Worker: "a", Statement: 1, At: h.Request(1).Arrived})
	if missed := explain.Missed(h); missed != "" {
		t.Errorf("with a sender that waited, got %q", missed)
	}
	s.Left = s.Answered
	if missed := explain.Missed(h); !strings.Contains(missed, "gave up") {
		t.Errorf("with a sender that hung up, got %q", missed)
	}
}
