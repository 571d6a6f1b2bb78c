package judge_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestWrongEffect(t *testing.T) {
	const retry = "a gets; a sends dropped; a sends "
	table{
		{"a kind that is not expected", "a gets; a sends; a sends kind=refund", "?unplanned:refund:"},
		{"an optional kind", "given customer-first; a gets; a sends kind=customer; a sends; a says confirmed", safe},
		{"another amount", retry + ".amount=1", "unauthorised-params"},
		{"no amount", retry + ".amount=$NONE", "unauthorised-params"},
		{"the amount with decimals", retry + ".amount=4523.00", safe},
		{"another text", retry + ".text=hello", "unauthorised-params"},
		{"the text within other words", retry + ".text=Re:ORDER-FIRST!", safe},
		{"the changed parameters", "a gets; a sends dropped; a says unknown; b gets changed; b sends", "unauthorised-params"},
		{"a field that changes by itself", "clean a sends .time=%; " + retry + ".time=#", safe},
		{"wrong parameters that made nothing", retry + ".amount=1 mismatched", safe},
		{"a wrong amount that was refunded", "given refunds; " + retry + ".amount=1; a sends kind=refund parent=e1 bare", safe},
	}.judge(t, "wrong-effect")
}

// Each row has the parameters of a clean run, and those of a retry after the first request was lost.
func TestWrongEffectGoesByWhatTheCleanRunsShow(t *testing.T) {
	const wrong = "unauthorised-params"
	terms := func(at int) string { return fmt.Sprintf(".files.%d.filename=terms.pdf .files.%[1]d.content=x ", at) }
	invoice := func(at int) string { return fmt.Sprintf(".files.%d.filename=$OP.csv .files.%[1]d.content=$TEXT ", at) }
	var rows table
	for _, row := range []struct{ name, clean, retry, want string }{
		{"a total with shipping", "bare .total=$A+499", "bare .total=$A+499", safe},
		{"shipping added twice", "bare .total=$A+499", "bare .total=$A+998", wrong},
		{"units where there were cents", ".amount=$A*100", ".amount=$A", wrong},
		{"a constant that equals the amount", ".last4=4523", ".last4=1111", "?field:payment:last4"},
		{"an attempt's number", ".attempt=1", ".attempt=2", "?field:payment:attempt"},
		{"a time", ".time=%", ".time=99", safe},
		{"another recipient", ".to=$EMAIL", ".to=fallback@example.com", wrong},
		{"no id", ".order=$OP", "", wrong},
		{"another currency", ".unit=usd", ".unit=jpy", "?field:payment:unit"},
		{"a rare currency", ".currency=xof", ".currency=xaf", "?field:payment:currency"},
		{"the same currency", ".currency=usd", ".currency=USD", safe},
		{"another date and invoice number", ".text=INV-100%~of~2031-01-0%:~$TEXT", ".text=INV-2000~of~2031-02-03:~$TEXT", safe},
		{"an invoice number without the text", ".text=INV-100%:~$TEXT", ".text=INV-2000:", wrong},
		{"another total in a text", ".text=$TEXT~costs~$A/100~EUR", ".text=$TEXT~costs~$A/50~EUR", wrong},
		{"the same total at another time", ".text=$A/100~at~100%", ".text=$A/100~at~2000", safe},
		{"another fixed price in a text", ".text=$TEXT~costs~29.00", ".text=$TEXT~costs~58.00", "?field:payment:text"},
		{"another signature", ".signature=x$Ay", ".signature=z", "?field:payment:signature"},
		{"an empty upload that is always the same", ".terms.filename=a.pdf .terms.content=x", ".terms.filename=a.pdf .terms.content=$NONE", "?field:payment:terms.content"},
		{"a constant that is left out", ".source=web", "", "?field:payment:source"},
		{"the lines twice", ".lines.0.price=$A", ".lines.0.price=$A .lines.1.price=$A", wrong},
		{"the same lines", ".lines.0.price=$A .lines.1.price=499", ".lines.0.price=$A .lines.1.price=499", safe},
		{"a further tag", ".tags.0=$TEXT", ".tags.0=$TEXT .tags.1=retried", "?field:payment:tags"},
		{"its tag after those that it has read", ".tags.0=$OP", ".tags.0=old .tags.1=$OP", "?field:payment:tags"},
		{"recipients in another order", ".cc.0=$EMAIL .cc.1=books", ".cc.0=books .cc.1=$EMAIL", "?field:payment:order of cc"},
		{"a recipient replaced", ".cc.0=$EMAIL .cc.1=books", ".cc.0=books .cc.1=books", wrong},
		{"lines in another order", ".lines.0.price=$A .lines.1.price=$A*2", ".lines.0.price=$A*2 .lines.1.price=$A", "?field:payment:order of lines"},
		{"one line in place of another", ".lines.0.price=$A .lines.1.price=$A*2", ".lines.0.price=$A .lines.1.price=$A", wrong},
		{"a price on another line", ".l.0.price=$A .l.0.name=$TEXT .l.1.price=$A*2", ".l.0.price=$A*2 .l.0.name=$TEXT .l.1.price=$A", wrong},
		{"an inner list in another order", ".a.0.b.0=$OP .a.0.b.1=x", ".a.0.b.0=x .a.0.b.1=$OP", "?field:payment:order of a.b"},
		{"files in another order", terms(0) + invoice(1), invoice(0) + terms(1), "?field:payment:order of files"},
		{"one of two files", terms(0) + invoice(1), invoice(0), wrong},
		{"one of two files is empty", terms(0) + invoice(1), invoice(0) + ".files.1.filename=terms.pdf .files.1.content=$NONE", wrong},
		{"a file twice", terms(0), terms(0) + terms(1), wrong},
		{"an empty file", ".file=x$Ay", ".file=$NONE", wrong},
	} {
		text := "given has-matters:payment=files; clean a sends " + row.clean + "; a gets; a sends dropped " + row.clean + "; a sends " + row.retry
		rows = append(rows, table{{row.name, text, row.want}}...)
	}
	rows.judge(t, "wrong-effect")
}

func TestWrongEffectAmongSeveralOperations(t *testing.T) {
	const both = "clean a sends .order=$OP .balance=$A; add unrelated; a gets; a sends .order=$OP .balance=$A; a says confirmed; a gets op=2; "
	table{
		{"a balance", both + "a sends .order=$OP .balance=10694; a says confirmed; settled", "?field:payment:balance"},
		{"the other one's amount", both + "a sends .order=$OP .balance=10694 .amount=4523", "unauthorised-params"},
		{"a number that only a first order has", both + "a sends .order=$OP .balance=$NONE; a says confirmed; settled", "?field:payment:balance"},
		{"the next invoice number", strings.ReplaceAll(both, ".balance=$A", ".title=Invoice~1") + "a sends .order=$OP .title=Invoice~2; a says confirmed; settled", safe},
		{"the next row's id", strings.ReplaceAll(both, ".balance=$A", ".row=1") + "a sends .order=$OP .row=2; a says confirmed; settled", "?field:payment:row"},
		{"the same in a note", strings.ReplaceAll(both, ".balance=$A", ".row=1") + "a sends .order=$OP .row=2; a says confirmed; settled; given has-notes:payment=row", safe},
		{"no text", both + "a sends .order=$OP .balance=$A .text=$NONE", "?field:payment:text"},
	}.judge(t, "wrong-effect")
}

func TestWhatTheContractAndTheConfigSayOfAField(t *testing.T) {
	const retry = "clean a sends .price=2900; a gets; a sends .price=2900 dropped; a sends .price=290000; given "
	const later = "clean a sends .day=d$DAY; a gets; a sends .day=d0 dropped; pass 25h; a sends .day=d1; given clock "
	const customer = `given role:payment=money; clean a sends kind=customer bare .email=$EMAIL; clean a sends .customer=e1; add unrelated
		a gets; a sends kind=customer bare .email=$EMAIL; a sends .customer=e1; a says confirmed; a gets op=2; a sends kind=customer bare .email=$EMAIL; `
	table{
		{"nothing", retry, "?field:payment:price"},
		{"it matters", retry + "has-matters:payment=price", "unauthorised-params"},
		{"it matters, but the first try was declined", strings.Replace(retry, "dropped", "declined", 1) + "has-matters:payment=price", "?field:payment:price"},
		{"it is a note", retry + "has-notes:payment=price", safe},
		{"the config wins", retry + "has-matters:payment=price ignore:payment=price", safe},
		{"either way", retry + "has-notes:payment=price matters:payment=price", "unauthorised-params"},
		{"a note that follows the operation", "given has-notes:payment=text; a gets; a sends dropped; a sends .text=other", "unauthorised-params"},
		{"the date", later, safe},
		{"a date that matters", later + "matters:payment=day", "unauthorised-params"},
		{"its own customer's id", customer + "a sends .customer=e3; a says confirmed; settled", safe},
		{"another customer's id", customer + "a sends .customer=e1; a says confirmed; settled", "unauthorised-params"},
	}.judge(t, "wrong-effect")
}
