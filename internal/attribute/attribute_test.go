package attribute_test

import (
	"fmt"
	"testing"

	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/explain"
	"github.com/retrydrill/retrydrill/internal/story"
)

func TestAttribution(t *testing.T) {
	const queued = "a gets; a says pending; a gets op=2; a says pending; "
	for _, row := range []struct{ name, story, want string }{
		{"by parameters, whichever delivery sent it", "add unrelated; a gets; b gets op=2; a sends op=2; b sends op=1", "[2] [1]"},
		{"by parameters, even as a duplicate", "add unrelated; a gets; b gets op=2; 2x b sends op=1", "[1 2] []"},
		{"by the id among equal parameters", "clean a sends .ref=$OP; add same-params; " + queued + "2x a sends .ref=op-one", "[1 2] []"},
		{"by the tenant under one id", "clean a sends bare .ref=$OP .account=$TENANT; add same-id; " + queued + "a sends bare .ref=op-one .account=tenant-x", "[1] []"},
		{"not by an id in a field that had none in the clean run", "add same-params; a gets; a sends; a says confirmed; a gets op=2; a sends .after=op-one", "[1] [2]"},
		{"by the id in the key", "add same-params; " + queued + "a sends key=pay-op-one", "[1] []"},
		{"parameters before the key", "add unrelated; " + queued + "a sends op=2 key=pay-op-one", "[] [1]"},
		{"by a number that follows the operation", "clean a sends bare .total=$A+499; add unrelated; " + queued + "a sends bare .total=5022", "[1] []"},
		{"not by a constant that equals an amount", "clean a sends bare .last4=6171; add unrelated; a gets; b gets op=2; a sends bare .last4=6171", "[1] []"},
		{"element by element", "clean a sends batch=1 each; add same-params; " + queued + "a sends batch=2,1 each", "[2] [1]"},
		{"by the delivery", "add same-params; a gets; b gets op=2; a sends; b sends", "[1] [2]"},
		{"by the receipt", "add same-params; " + queued + "2x a sends; status confirmed receipt=e1", "[1] [2]"},
		{"by what it builds on", "given refunds; add same-params; a gets; a sends; a says pending; a gets op=2; a sends; a says pending; a sends kind=refund .payment=e1", "[1 3] [2]"},
		{"by totals", "add same-params; a gets; b gets op=2; 2x a sends", "[1] [2]"},
		{"by totals, with one too many", "add same-params; a gets; b gets op=2; 3x a sends", "[1 3] [2]"},
		{"by totals, part by part", "given 3-parts; add same-params; a gets; b gets op=2; 2x a sends .part=1; a sends .part=2", "[1 3] [2]"},
		{"never to an operation that is yet to come", "add same-params; a gets; 2x a sends; b gets op=2", "[1 2] []"},
	} {
		t.Run(row.name, func(t *testing.T) {
			operations := explain.Conclude(story.Tell(row.story)).Operations
			if got := fmt.Sprint(operations[0].Effects, operations[1].Effects); got != row.want {
				t.Errorf("the operations have the effects %s, want %s", got, row.want)
			}
		})
	}
}

func TestRowsCompleteACleanRun(t *testing.T) {
	for reads, want := range map[string]bool{"reads 0": false, "reads 1": true} {
		h := story.Tell("given no-destination; a gets; a says pending; " + reads)
		h.Setting.Sets = nil // a clean run has no model yet
		if got := attribute.Complete(h, 1); got != want {
			t.Errorf("%s: complete is %t, want %t", reads, got, want)
		}
	}
}
