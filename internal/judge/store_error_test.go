package judge_test

import (
	"testing"

	"github.com/retrydrill/retrydrill/internal/history"
)

func TestAConfirmationAfterAStoreErrorIsBlamedOnThatError(t *testing.T) {
	refused := history.Statement{Name: "COMMIT", Fault: "serialization-failure", Result: history.Result{Code: "40001"}}
	rollback := history.Statement{Name: "ROLLBACK", Result: history.Result{Text: "ROLLBACK"}}
	findsKey := history.Statement{Name: "SELECT op FROM seen", Result: history.Result{Text: "SELECT 1"}}
	for _, c := range []struct {
		name       string
		statements []history.Statement
		cause      string
	}{
		{"nothing follows the error", []history.Statement{refused}, "store-error-ignored"},
		{"only a rollback does", []history.Statement{refused, rollback}, "store-error-ignored"},
		{"a second try finds its key", []history.Statement{refused, findsKey}, "confirmed-without-row"},
	} {
		t.Run(c.name, func(t *testing.T) {
			empty := story(rowsOnly)
			b := newBuilder(empty.Operations[0], empty.Setting)
			b.tell("a gets")
			for i, s := range c.statements {
				s.N, s.Worker, s.Arrived, s.Answered = i+1, "a", b.tick(), b.tick()
				b.Statements = append(b.Statements, s)
			}
			b.tell("a says confirmed; reads 0; settled")
			if found := Judge(&b.History).Findings; len(found) != 1 || found[0].Cause != c.cause {
				t.Errorf("want the cause %s, got %+v", c.cause, found)
			}
		})
	}
}
