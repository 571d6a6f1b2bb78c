package judge_test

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
		{"part is refunded, whatever the field is called",
			"given refunds; clean a sends bare .cents=$A+7; a gets; 2x a sends bare .cents=$A+7; a sends kind=refund parent=e2 bare .cents=1", "sent-twice"},
		{"all is refunded, whatever the field is called",
			"given refunds; clean a sends bare .cents=$A+7; a gets; 2x a sends bare .cents=$A+7; a sends kind=refund parent=e2 bare .cents=$A+7", "sent-twice (warning)"},
		{"part is refunded in a field of the refund's own", "given refunds; a gets; 2x a sends; a sends kind=refund parent=e2 bare .value=1", "?undo-amount:refund:"},
		{"all is refunded in other units", "given refunds; a gets; 2x a sends; a sends kind=refund parent=e2 bare .value=-45.23", "?undo-amount:refund:"},
		{"a time and an attempt's number are no amounts",
			"given refunds; clean a sends .try=1; a gets; 2x a sends .try=#; a sends kind=refund parent=e2 bare .try=1 .at=1798000000", "sent-twice (warning)"},
		{"part of a fixed price",
			"given refunds; clean a sends .amount=500; a gets; 2x a sends .amount=500; a sends kind=refund parent=e2 .amount=499", "sent-twice"},
	}.judge(t, "duplicate-effect")
}
