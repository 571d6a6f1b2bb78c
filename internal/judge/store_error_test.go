package judge_test

import (
	"testing"

	"github.com/retrydrill/retrydrill/internal/explain"
	"github.com/retrydrill/retrydrill/internal/story"
)

func TestAConfirmationAfterAStoreErrorIsBlamedOnThatError(t *testing.T) {
	const refused, rollback = "a runs COMMIT fault=serialization-failure code=40001; ", "a runs ROLLBACK; "
	for _, c := range []struct {
		name       string
		statements string
		cause      string
	}{
		{"nothing follows the error", refused, "store-error-ignored"},
		{"only a rollback does", refused + rollback, "store-error-ignored"},
		{"a second try finds its key", refused + "a runs SELECT; ", "confirmed-without-row"},
	} {
		t.Run(c.name, func(t *testing.T) {
			h := story.Tell(rowsOnly + "a gets; " + c.statements + "a says confirmed; reads 0; settled")
			if found := explain.Conclude(h).Findings; len(found) != 1 || found[0].Cause != c.cause {
				t.Errorf("want the cause %s, got %+v", c.cause, found)
			}
		})
	}
}
