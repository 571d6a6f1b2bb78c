package check

import "testing"

func TestWrongEffect(t *testing.T) {
	table{
		{"a kind that is not expected", "a gets; a sends; a sends kind=refund", "unexpected-kind"},
		{"an optional kind", "given customer-first; a gets; a sends kind=customer; a sends; a says confirmed", safe},
		{"another amount", "a gets; a sends .amount=1", "unauthorised-params"},
		{"another currency", "given dollars; a gets; a sends .currency=jpy", "unauthorised-params"},
		{"the same currency", "given dollars; a gets; a sends .currency=USD", safe},
		{"another text", "a gets; a sends .text=hello", "unauthorised-params"},
		{"the changed parameters", "a gets; a sends dropped; a says unknown; b gets changed; b sends", "unauthorised-params"},
		{"a hundred times the clean run's amount", "a gets; a sends .amount=452300", "unauthorised-params"},
		{"cents, as in the clean run", "given cents; a gets; a sends .amount=452300", safe},
		{"units, where the clean run had cents", "given cents; a gets; a sends", "unauthorised-params"},
		{"the amount with decimals", "a gets; a sends .amount=4523.00", safe},
		{"the text within other words", "a gets; a sends .text=Re:Order-first!", safe},
		{"a field that changes by itself", "a gets; a sends .time=#", safe},
		{"wrong parameters that made nothing", "a gets; a sends .amount=1 mismatched", safe},
		{"a wrong amount that was refunded", "given refunds; a gets; a sends .amount=1; a sends kind=refund parent=e1 bare", safe},
	}.judge(t, "wrong-effect")
}
