package judge_test

import "testing"

func TestMergedOperations(t *testing.T) {
	table{
		{"both happen",
			"add same-params; a gets; a sends key=k; a says confirmed; a gets op=2; a sends key=l; a says confirmed; settled", safe},
		{"the second is never sent",
			"add same-params; a gets; a sends; a says confirmed; a gets op=2; a says rejected; settled", "identity-from-content"},
		{"both get one key",
			"add same-params; a gets; a sends key=k; a says confirmed; a gets op=2; a sends key=k replayed; a says confirmed; settled", "key-collision"},
		{"one id under two tenants",
			"add same-id; a gets; a sends key=k; a says confirmed; a gets op=2; a sends key=k mismatched; a says failed; settled", "tenant-left-out"},
		{"not before settling", "add same-params; a gets; a sends; a says confirmed; a gets op=2; a says pending", safe},
		{"the second was never delivered", "add same-params; a gets; a sends; a says confirmed; settled", safe},
		{"neither happens", "add same-params; a gets; a says unknown; a gets op=2; a says unknown; settled", safe},
		{"the second was declined",
			"add same-params; a gets; a sends; a says confirmed; a gets op=2; a sends declined fault=decline; a says failed; settled", safe},
		{"the second was dropped at a gate",
			"given keyless; add unrelated; a gets; a sends; a says confirmed; a gets op=2; a sends dropped; a says unknown; settled", safe},
		{"its worker was killed",
			"add same-params; a gets; a sends; a says confirmed; a gets op=2; a killed; a says unknown; settled", safe},
		{"its worker was terminated",
			"add same-params; a gets; a sends; a says confirmed; a gets op=2; a terminated; a says unknown; settled", safe},
		{"its store was down",
			"add same-params; a gets; a sends; a says confirmed; store-down; a gets op=2; a says unknown; settled", safe},
		{"its look-up failed",
			"add same-params; a gets; a sends; a says confirmed; a gets op=2; a looks fault=reset; a says unknown; settled", safe},
		{"one of two queued operations was declined",
			"add same-params; a gets; a says pending; a gets op=2; a says pending; a sends declined fault=decline; a sends; settled", safe},
		{"a fault on the other is no excuse",
			"add same-params; a gets; a sends unavailable fault=unavailable; a sends; a says confirmed; a gets op=2; a says rejected; settled", "identity-from-content"},
	}.judge(t, "merged-operations")
}
