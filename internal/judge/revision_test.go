package judge_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/explain"
	"github.com/retrydrill/retrydrill/internal/story"
)

func TestRevision(t *testing.T) {
	const revised = "given revise; a gets; a sends key=k; a says confirmed receipt=e1; b gets changed; "
	for _, row := range []struct{ name, story, want string }{
		{"it happens once", revised + "b sends key=l; b says confirmed receipt=e2; status confirmed receipt=e1; settled", ""},
		{"in the background", revised + "b says pending; status confirmed; b sends key=l changed; status confirmed; settled", ""},
		{"by an update", revised + "b sends kind=edit update parent=e1; b says confirmed receipt=e1; settled", ""},
		{"as the difference in amount", revised + "given ignore:payment=amount; b sends key=l .amount=3255; b says confirmed; settled", ""},
		{"it is declined", revised + "b sends key=l declined; b says failed; status confirmed; settled", ""},
		{"a fault is in its way", revised + "b sends dropped; b says unknown; status confirmed; settled", ""},
		{"the first is sent again as a third", revised + "b sends key=l; b says confirmed; a gets; a sends key=m; a says confirmed; settled", ""},
		{"it replaces one that was not yet sent", "given revise; a gets; a says pending; a gets changed; a says pending; a sends changed; settled", ""},
		{"what does not change need not be repeated",
			`given revise no-expect; clean a sends; clean a sends kind=ticket bare .order=$OP
			a gets; a sends; a sends kind=ticket bare .order=$OP; a says confirmed; a gets changed; a sends; a says confirmed; settled`, ""},
		{"it happens twice", revised + "b sends key=l; b says confirmed; a gets changed; a sends key=m; a says confirmed; settled", "duplicate-effect"},
		{"it is refused", revised + "b says rejected; status confirmed; settled", "mismatch-ignored"},
		{"it is confirmed and dropped", revised + "b sends key=k mismatched; b says confirmed inferred; settled", "false-success mismatch-ignored"},
		{"it has the old amount", revised + "b sends key=l .amount=4523 .order=$TEXT .text=$TEXT; b says confirmed; settled", "wrong-effect"},
	} {
		h := story.Tell(row.story)
		j := explain.Conclude(h)
		var rules []string
		for _, f := range slices.DeleteFunc(j.Findings, isWarning) {
			readsWell(t, h, f)
			rules = append(rules, f.Rule)
		}
		if got := strings.Join(rules, " "); got != row.want || j.Reason != "" {
			t.Errorf("%s: got %q, want %q; the doubt is %q", row.name, got, row.want, j.Reason)
		}
		if len(j.Operations) != 1 || len(j.Operations[0].Effects) != len(h.Effects) {
			t.Errorf("%s: the summary is %+v", row.name, j.Operations)
		}
	}
}
