package check

import "testing"

func TestUndo(t *testing.T) {
	table{
		{"the extra is refunded",
			"given refunds; a gets; 2x a sends; a sends kind=refund parent=e2; a says confirmed; settled", "sent-twice (warning)"},
		{"the first is refunded",
			"given refunds; a gets; 2x a sends; a sends kind=refund parent=e1; a says confirmed; settled", "sent-twice (warning)"},
		{"a refund without an amount is whole",
			"given refunds; a gets; 2x a sends; a sends kind=refund parent=e2 bare", "sent-twice (warning)"},
		{"part is refunded", "given refunds; a gets; 2x a sends; a sends kind=refund parent=e2 .amount=4000", "sent-twice"},
		{"parts add up",
			"given refunds; a gets; 2x a sends; a sends kind=refund parent=e2 .amount=4000; a sends kind=refund parent=e2 .amount=523", "sent-twice (warning)"},
		{"decimal parts add up",
			"given refunds; a gets; 2x a sends .amount=0.8; a sends kind=refund parent=e2 .amount=0.1; a sends kind=refund parent=e2 .amount=0.7", "sent-twice (warning)"},
		{"parts of two payments do not",
			"given refunds; a gets; 2x a sends; a sends kind=refund parent=e1 .amount=4000; a sends kind=refund parent=e2 .amount=523", "sent-twice"},
		{"one of two extras is refunded", "given refunds; a gets; 3x a sends; a sends kind=refund parent=e3", "sent-twice"},
		{"one of two extras is refunded twice", "given refunds; a gets; 3x a sends; 2x a sends kind=refund .payment=e3", "sent-twice"},
		{"a refund of something else", "given refunds; a gets; 2x a sends; a sends kind=refund parent=e99", "sent-twice"},
		{"a refund acts on its parent, whatever else it names",
			"given refunds; a gets; 3x a sends; a sends kind=refund parent=e2 .repeats=e1; a sends kind=refund parent=e3 .repeats=e1", "sent-twice (warning)"},
		{"refunds that name nothing take back the latest",
			"given refunds; a gets; a sends; a sends kind=refund; a sends; a sends kind=refund; a sends; a says confirmed; settled", "sent-twice (warning)"},
		{"a refund that the operation calls for",
			"given then-refund; a gets; a sends; a sends kind=refund parent=e1; a says confirmed; settled", safe},
		{"that refund excuses no duplicate", "given then-refund; a gets; 2x a sends; a sends kind=refund parent=e2", "sent-twice"},
	}.judge(t, "duplicate-effect")
}
