package judge_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/explain"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
	"github.com/retrydrill/retrydrill/internal/story"
)

const (
	// shop charges, and then mails. Its config has no expect.
	shop    = "given no-expect role:payment=money role:mail=notice; clean a sends; clean a sends kind=mail .subject=Receipt~$OP; "
	receipt = "a sends kind=mail .subject=Receipt~$OP; "
	sorry   = "a sends kind=mail bare .subject=Declined~$OP; "
	// trip charges, and then books.
	trip = "given no-expect; clean a sends; clean a sends kind=booking bare .order=$OP; "
	// soldOut is a trip whose booking is refused.
	soldOut = trip + "a gets; a sends; a sends kind=booking bare .order=$OP declined; "
)

func TestEveryEffectOfTheCleanRunIsRequired(t *testing.T) {
	const fallback = "given no-expect; a gets; a sends declined; a sends kind=letter; a says confirmed; settled; "
	table{
		{"the first write is missing", shop + "a gets; a sends declined; " + receipt + "a says confirmed; settled", "decline-read-as-success"},
		{"a first write without a role", trip + "a gets; a sends unavailable; a sends kind=booking bare .order=$OP; a says confirmed; settled", "silence-read-as-success"},
		{"an optional one", trip + "given role:payment=optional; a gets; a sends unavailable; a sends kind=booking bare .order=$OP; a says confirmed; settled", safe},
		{"a notice beside the payment", shop + "a gets; a sends; a sends kind=mail dropped; a says confirmed; settled", "?notice:mail:"},
		{"one that may be left out", shop + "given expect:mail=0-1; a gets; a sends; a sends kind=mail dropped; a says confirmed; settled", safe},
		{"one that may not", shop + "given expect:mail=1-1; a gets; a sends; a sends kind=mail dropped; a says confirmed; settled", "silence-read-as-success"},
		{"a notice may follow the reply", shop + "a gets; a sends; a says confirmed; " + receipt + "settled", safe},
		{"nothing is asked where the answer changes nothing", shop + "a gets; a sends; a sends kind=mail dropped; a says unknown; settled", safe},
		{"a notice alone", "given no-expect role:payment=notice; a gets; a sends dropped; a says confirmed; settled", "silence-read-as-success"},
		{"a part of one notice", "given 3-parts no-expect role:payment=notice; a gets; a sends .part=1; a says confirmed; settled", "step-abandoned"},
		{"a notice to someone else", `given no-expect role:payment=notice has-matters:payment=to; clean a sends .to=$EMAIL; clean a sends .to=books
			a gets; a sends .to=$EMAIL; a sends .to=books dropped; a says confirmed; settled`, "?notice:payment:"},
		{"another kind in its place", fallback, "?notice:payment:"},
		{"nothing stands in for money", fallback + "given role:payment=money", "decline-read-as-success"},
	}.judge(t, "false-success")
}

func TestMoneyIsReturnedBeforeFailing(t *testing.T) {
	const money, refund = "given role:payment=money; ", "a sends kind=refund bare .payment=e1; "
	const undoes = "given undoes:refund=payment; "
	table{
		{"kept", money + soldOut + "a says failed; settled", "step-abandoned"},
		{"refunded", money + undoes + soldOut + refund + "a says failed; settled", safe},
		{"refunded in part", money + undoes + soldOut + "a sends kind=refund bare .payment=e1 .amount=1; a says failed; settled", "step-abandoned"},
		{"with its capture", money + undoes + `given no-expect role:capture=money; clean a sends; clean a sends kind=capture update parent=e1 bare; clean a sends kind=seat
			a gets; a sends; a sends kind=capture update parent=e1 bare; a sends kind=seat declined; ` + refund + "a says failed; settled", safe},
		{"never confirmed", money + trip + "a gets; a sends unpaid; a sends kind=booking bare .order=$OP declined; a says failed; settled", safe},
		{"the goods go out unpaid", money + trip + "a gets; a sends declined; a sends kind=booking bare .order=$OP; a says failed; settled", "went-on-unpaid"},
		{"the same, with no role", trip + "a gets; a sends declined; a sends kind=booking bare .order=$OP; a says failed; settled", "?role:payment:"},
		{"so does the receipt", shop + "a gets; a sends declined; " + receipt + "a says failed; settled", "went-on-unpaid"},
		{"a mail with the receipt's values and other words", shop + "a gets; a sends declined; a sends kind=mail .subject=Declined~$OP; a says failed; settled", safe},
		{"refunded, with an apology", money + undoes + soldOut + refund + "a sends kind=mail; a says failed; settled", safe},
		{"a debit without its credit", "given no-expect; clean a sends; clean a sends kind=credit; a gets; a sends; a sends kind=credit declined; a says failed; settled", "?role:payment:"},
		{"an order whose payment is declined", money + "given no-expect; clean a sends kind=order; clean a sends; a gets; a sends kind=order; a sends declined; a says failed; settled", safe},
		{"a record may stay", "given role:payment=record; " + soldOut + "a says failed; settled", safe},
		{"nothing says that it is money", soldOut + "a says failed; settled", "?role:payment:"},
		{"nothing says what the refund does", money + soldOut + refund + "a says failed; settled", "?undo:refund:"},
		{"a step before the payment may stay", `given no-expect role:payment=money; clean a sends kind=customer bare; clean a sends
			a gets; a sends kind=customer bare; a sends unavailable; a says failed; settled`, safe},
		{"the delivery that paid is refused", "a gets; a sends lost; a says rejected inferred http=402; settled", "timeout-read-as-failure"},
		{"a repeat is refused", "a gets; a sends; a says confirmed; a gets; a says rejected inferred http=422; settled", "rejected-beside-effect (warning)"},
	}.judge(t, "false-failure")
}

func TestAKindThatTheCleanRunLacks(t *testing.T) {
	const refused, alert = "given no-expect; a gets; a sends key=k declined; ", "a sends kind=alert; "
	table{
		{"after a refusal", refused + alert + "a says failed; settled", safe},
		{"twice", refused + alert + alert + "a says failed; settled", "no-key"},
		{"again after the refusal's replay", refused + alert + "a says failed; a gets; a sends key=k replayed refusal; " + alert + "a says failed; settled", "no-key"},
		{"once for each refusal", refused + alert + "a says failed; a gets; a sends key=l declined; " + alert + "a says failed; settled", safe},
		{"another after the same refusal", refused + alert + "a sends kind=alert .n=2; a says failed; settled", "?unplanned:alert:"},
		{"after an outage", "given no-expect; a gets; a sends unavailable; " + alert + "a says unknown; settled", "?unplanned:alert:"},
		{"a refund of a duplicate", "given no-expect undoes:refund=payment; a gets; a sends lost; a sends; a sends kind=refund parent=e2 bare; settled", "no-key (warning)"},
		{"a mail about the refusal is not the receipt", shop + "a gets; a sends declined; " + sorry + "a says failed; a gets; a sends; " + receipt + "a says confirmed; settled", safe},
		{"nor is one with only other words", shop + "a gets; a sends declined; a sends kind=mail .subject=Declined~$OP; a says failed; a gets; a sends; " + receipt + "a says confirmed; settled", safe},
	}.judge(t, "duplicate-effect")
}

func TestAlikeEffectsInTheCleanRun(t *testing.T) {
	plays := func(given, clean string) string {
		return "given " + given + "; clean " + strings.ReplaceAll(clean, ";", "; clean") + "; a gets; " + clean + "; a says confirmed; settled"
	}
	const asks = "?alike:payment:"
	table{
		{"a hedged request", plays("no-expect", "2x a sends .attempt=#"), asks},
		{"two with a time", plays("no-expect", "2x a sends .time=%#"), asks},
		{"two that are equal", plays("no-expect", "2x a sends"), "sent-twice"},
		{"two rows", rowsOnly + "clean reads 2; a gets; a says confirmed; reads 2; settled", "?alike:row:"},
		{"expect says so", plays("just-2", "2x a sends .attempt=#"), safe},
		{"two amounts", plays("no-expect", "a sends .amount=$A/4; a sends .amount=$A/2"), safe},
		{"two parts of a text", plays("no-expect", "2x a sends .text=$TEXT~(#/2)"), safe},
		{"two payees", plays("no-expect has-matters:payment=to", "2x a sends .to=acct#"), safe},
		{"notices with different texts", plays("no-expect role:payment=notice", "a sends .body=hello; a sends .body=bye"), safe},
		{"payments with different texts", plays("no-expect role:payment=money", "a sends .body=hello; a sends .body=bye"), asks},
	}.judge(t, "duplicate-effect")
}

func TestAWebhookThatAlwaysFails(t *testing.T) {
	const paid, crashes = "a gets; a sends; a says confirmed; ", "a hooked type=order.paid; a acks status=500; "
	table{
		{"each time", paid + crashes + "settled", "?webhook:webhook:order.paid"},
		{"it matters", "given matters:webhook=order.paid; " + paid + crashes + "settled", "handler-crashes"},
		{"it is ignored", "given ignore:webhook=order.paid; " + paid + crashes + "settled", safe},
		{"only at first", paid + crashes + "a hooked type=order.paid; a acks; settled", safe},
		{"not in the clean run", "clean a sends; clean a hooked type=order.paid; clean a acks; " + paid + crashes + "settled", safe},
	}.judge(t, "webhook-failed")
}

func TestAReceiptThatNamesSomethingUnpaid(t *testing.T) {
	const offers = `given role:payment=money; clean a sends kind=offer free unpaid; clean a sends pays alias=e1
		a gets; a sends kind=offer free unpaid; a sends pays alias=e1; a says confirmed; a gets; a sends kind=offer free unpaid; `
	table{
		{"the offer that was paid", offers + "a says confirmed receipt=e1; settled", safe},
		{"a later one", offers + "a says confirmed receipt=e3; settled", "receipt-unpaid"},
	}.judge(t, "wrong-receipt")
}

func TestAQuestionShowsBothAnswers(t *testing.T) {
	got := explain.Conclude(story.Tell("clean a sends .quantity=1; a gets; a sends .quantity=1 dropped; a sends .quantity=2; a says confirmed; settled"))
	want := []result.Question{{
		ID: "field:payment:quantity", Rule: "wrong-effect", Operation: 1, Requests: []int{2},
		Text: `Is "quantity" allowed to change when POST /payment is retried?`, Observed: "It was 1 in every clean run, and 2 on attempt 2.",
		Harmless: result.Answer{If: "If that is harmless", Lines: "ignore: {payment: [quantity]}"},
		Harmful:  result.Answer{If: "If it is a bug", Lines: "matters: {payment: [quantity]}"},
	}}
	if !reflect.DeepEqual(got.Questions, want) || got.Verdict != result.Inconclusive || got.Reason != want[0].Text {
		t.Errorf("got %s (%s) with %+v", got.Verdict, got.Reason, got.Questions)
	}
}

func TestAWaiverOfItsRuleCoversAQuestion(t *testing.T) {
	h := story.Tell("clean a sends .quantity=1; a gets; a sends dropped .quantity=1; a sends .quantity=2; a says confirmed; settled")
	h.Setting.Excuses = []history.Excuse{{Harm: history.Harm{Rule: "wrong-effect"}, Reason: "known"}}
	if got := explain.Conclude(h); got.Verdict != result.Pass || got.Questions != nil {
		t.Errorf("got %s with %+v", got.Verdict, got.Questions)
	}
}

func TestAVerdictThatRestsOnAGuessIsInconclusive(t *testing.T) {
	const one = "add same-params; a gets; a says pending; a gets op=2; a says pending; a sends fault=some; "
	for statuses, want := range map[string]result.Verdict{
		"status confirmed; status unknown op=2":            result.Inconclusive,
		"status confirmed receipt=e1; status unknown op=2": result.Pass,
		"status confirmed; status confirmed op=2":          result.Fail,
	} {
		if got := explain.Conclude(story.Tell(one + "a killed; " + statuses + "; settled")); got.Verdict != want {
			t.Errorf("%s: got %s (%s), want %s", statuses, got.Verdict, got.Reason, want)
		}
	}
}
