package judge_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/explain"
	"github.com/retrydrill/retrydrill/internal/result"
	"github.com/retrydrill/retrydrill/internal/story"
)

const (
	rowsOnly = "given no-destination; "
	oneRow   = rowsOnly + "a gets; a says confirmed; reads 1; "
)

func TestDuplicateRows(t *testing.T) {
	table{
		{"one row", oneRow + "b gets; b says confirmed; reads 1; settled", safe},
		{"deleted and inserted anew", oneRow + "b gets; reads 0; b says confirmed; reads 1 from=2; settled", safe},
		{"a repeat writes another", oneRow + "b gets; b says confirmed; reads 2; settled", "not-remembered"},
		{"two at once", rowsOnly + "a gets; b gets; a says confirmed; b says confirmed; reads 2", "check-then-act"},
		{"after a kill", rowsOnly + "a gets; a killed; a says unknown; reads 1; b gets; b says confirmed; reads 2", "recorded-apart"},
		{"changed parameters", oneRow + "b gets changed; b says rejected; reads 2", "changed-params-sent"},
		{"by recover", oneRow + "recovered; reads 2", "job-ran-twice"},
		{"without a fault", rowsOnly + "given one-row; a gets; a says confirmed; reads 2", "sent-twice"},
		{"a webhook beside the delivery", "given booked; a gets; a sends; b hooked type=paid; a says confirmed; b acks; reads 2", "webhook-raced"},
		{"a webhook that comes again",
			"given booked-on-webhook; a gets; a sends; a says confirmed; reads 0; a hooked; a acks; reads 1; a hooked type=paid; a acks; reads 2", "webhook-repeated"},
		{"the extra is deleted", oneRow + "b gets; b says confirmed; reads 2; reads 1; settled", "not-remembered (warning)"},
		{"the extra is reversed", oneRow + "given one-row reversals; b gets; b says confirmed; reads 2; reads 1 kind=reversal; settled", "not-remembered (warning)"},
		{"at least once", oneRow + "given at-least-once; b gets; b says confirmed; reads 2; settled", safe},
		{"as many as the clean run made", rowsOnly + "given expect:row=2-2; clean reads 2; a gets; a says confirmed; reads 2; b gets; b says confirmed; reads 2; settled", safe},
		{"a revision's own row", oneRow + "given revise; b gets changed; b says confirmed; reads 2 changed; settled", safe},
		{"a revision made twice", oneRow + "given revise; b gets changed; b says confirmed; a gets changed; a says confirmed; reads 3 changed", "not-remembered"},
		{"a later reading that fails hides nothing", oneRow + "b gets; b says confirmed; reads 2; reads 0 fails; settled", "not-remembered"},
	}.judge(t, "duplicate-effect")
}

func TestMissingRows(t *testing.T) {
	const paid = "a gets; a sends; a says confirmed; "
	table{
		{"never written", rowsOnly + "a gets; a says confirmed inferred; reads 0; settled", "confirmed-without-row"},
		{"stated before the commit", rowsOnly + "a gets; a says confirmed; reads 0; reads 1; settled", "confirmed-in-flight"},
		{"HTTP 200 may mean taken", rowsOnly + "a gets; a says confirmed inferred; reads 0; reads 1; settled", safe},
		{"a reading from before the claim shows no lack", rowsOnly + "a gets; reads 0; a says confirmed; reads 1; settled", safe},
		{"no reading could be taken", rowsOnly + "a gets; reads 0; a says confirmed", safe},
		{"the last reading fails", rowsOnly + "a gets; reads 0; a says confirmed; reads 0 fails; settled", safe},
		{"a rival is replacing the row", oneRow + "b gets; status confirmed; reads 0; b says confirmed; reads 1 from=2; settled", safe},
		{"deleted afterwards", oneRow + "reads 0; settled", "confirmed-then-undone"},
		{"a payment without its row", "given booked; " + paid + "reads 0; settled", "confirmed-without-row"},
		{"a returning customer's row is still due",
			"given booked no-expect; add same-params; " + paid + "reads 1; a gets op=2; a sends; a says confirmed; reads 0 op=2; settled", "confirmed-without-row"},
		{"not due before its webhook", "given booked-on-webhook; " + paid + "reads 0; a hooked; a acks; reads 1; settled", safe},
		{"due after settling", "given booked-on-webhook; " + paid + "reads 0; a hooked; a acks; reads 0; settled", "webhook-dropped"},
		{"revised in place", oneRow + "given revise; b gets changed; b says confirmed; reads 1 changed; settled", safe},
		{"a revision that no row shows", oneRow + "given revise; b gets changed; b says confirmed; reads 1; settled", "revision-dropped"},
		{"rows that could not show a revision",
			rowsOnly + "given revise; a gets; a says confirmed; reads 1 bare; b gets changed; b says confirmed; reads 1 bare; settled", safe},
	}.judge(t, "false-success")
}

func TestFailedBesideRows(t *testing.T) {
	table{
		{"failed after the commit", rowsOnly + "a gets; a says failed; reads 1; settled", "error-read-as-failure"},
		{"a repeat fails", oneRow + "b gets; b says failed; reads 1; settled", "error-read-as-failure"},
		{"a later delivery succeeds", rowsOnly + "a gets; a says failed; reads 0; b gets; b says confirmed; reads 1; settled", safe},
		{"a rival may have tried anew", rowsOnly + "a gets; b gets; b says confirmed; reads 1; a says failed; reads 1; settled", safe},
		{"a row beside a declined payment", "given booked; a gets; a sends declined; a says failed; reads 1; settled", safe},
		{"409 while in flight", rowsOnly + "a gets; b gets; b says rejected inferred http=409; a says confirmed; reads 1; settled", safe},
		{"409 for ever", oneRow + "b gets; b says rejected inferred http=409; reads 1; settled", "rejected-beside-effect (warning)"},
	}.judge(t, "false-failure")
}

func TestWrongRows(t *testing.T) {
	table{
		{"overwritten", oneRow + "b gets changed; b says rejected; reads 1 changed; settled", "unauthorised-params"},
		{"left alone", oneRow + "b gets changed; b says rejected; reads 1; settled", safe},
		{"the change came first", rowsOnly + "a gets; a says unknown; reads 0; b gets changed; b says unknown; reads 1 changed", safe},
		{"a kind that must not occur", oneRow + "given no-reversal; reads 1 kind=reversal; settled", "unexpected-kind"},
	}.judge(t, "wrong-effect")
}

func TestOtherRulesCountRows(t *testing.T) {
	const second = "a gets op=2; a says confirmed inferred; "
	table{
		{"both happen", oneRow + "add same-params; " + second + "reads 1 op=2; settled", safe},
		{"equal content", oneRow + "add same-params; " + second + "reads 0 op=2; settled", "identity-from-content"},
		{"two tenants", oneRow + "add same-id; " + second + "reads 0 op=2; settled", "tenant-left-out"},
	}.judge(t, "merged-operations")
	table{
		{"a row without a record", rowsOnly + "a gets; a says unknown; status absent; reads 1; settled", "record-missing"},
		{"accepted and never written", rowsOnly + "a gets; a says pending; idle; status pending; reads 0; settled", "acknowledged-then-lost"},
	}.judge(t, "lost-operation")
	table{{"the key stays in flight", rowsOnly + "given once; a gets; a says rejected; reads 0; settled", "never-resumed (violation)"}}.judge(t, "stuck-operation")
	table{
		{"the row's id", "given booked; a gets; a sends; a says confirmed receipt=r1; reads 1; settled", safe},
		{"neither's", "given booked; a gets; a sends; a says confirmed receipt=r2; reads 1; settled", "receipt-of-another"},
	}.judge(t, "wrong-receipt")
}

func TestWhatCannotBeCountedIsNoPass(t *testing.T) {
	const two = "a gets op=2; a says confirmed; reads 2; reads 2 op=2; settled"
	for _, row := range []struct {
		story   string
		verdict result.Verdict
		reason  string
	}{
		{oneRow + "reads 0 fails; reads 1; settled", result.Inconclusive, "effects.row failed"},
		{oneRow + "clean reads 1; clean reads 1 stranger=other-id; settled", result.Pass, ""},
		{oneRow + "clean reads 1; clean reads 1 stranger=other-id; add same-params; " + two, result.Inconclusive, "by DRILL_OP"},
		{oneRow + "clean reads 1; clean reads 1 stranger=other-tenant; add same-id; " + two, result.Inconclusive, "by DRILL_TENANT"},
		{oneRow + "clean reads 1; clean reads 1 stranger=other-tenant; add same-params; " + two, result.Fail, ""},
		{rowsOnly + "a gets; b gets; raced; a says confirmed; b says confirmed; reads 1; settled", result.Pass, ""},
		{rowsOnly + "a gets; b gets; a says confirmed; raced; b says confirmed; reads 1; settled", result.Inconclusive, "had ended before"},
	} {
		if got := explain.Conclude(story.Tell(row.story)); got.Verdict != row.verdict || !strings.Contains(got.Reason, row.reason) {
			t.Errorf("%s\ngot %s (%s), want %s (%s)", row.story, got.Verdict, got.Reason, row.verdict, row.reason)
		}
	}
}

func TestRowsAreCountedByTheLastReading(t *testing.T) {
	got := explain.Conclude(story.Tell(oneRow + "b gets; b says confirmed; reads 3; reads 2 from=2; settled"))
	if op := got.Operations[0]; got.Effects != 2 || !slices.Equal(op.Effects, []int{2, 3}) || !slices.Equal(op.Extra, []int{3}) {
		t.Errorf("got %d effects, and %+v", got.Effects, op)
	}
	if observed := got.Findings[0].Observed; !strings.HasPrefix(observed, "After delivery 2 (worker b), a reading showed 3 rows (r1, r2 and r3).") {
		t.Errorf("the finding does not name the step: %s", observed)
	}
}
