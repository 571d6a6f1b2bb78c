package judge_test

import "testing"

func TestLostOperation(t *testing.T) {
	table{
		{"an effect without a record", "a gets; a sends lost; a says unknown; status absent; settled", "record-missing"},
		{"accepted, then absent", "a gets; a says pending; status absent; settled", "acknowledged-then-lost"},
		{"absent, and nothing promised or done", "a gets; a says unknown; status absent; settled", safe},
		{"absent only for a while", "a gets; a says pending; status absent; a sends; status confirmed; settled", safe},
		{"not before settling", "a gets; a sends; a says pending; status absent", safe},
		{"only an optional effect",
			"given customer-first; a gets; a sends kind=customer; a says unknown; status absent; settled", safe},
		{"pending with no work left", "a gets; a says pending; status pending; idle; settled", "acknowledged-then-lost"},
		{"pending, and work may be left", "a gets; a says pending; status pending; settled", safe},
		{"idle only before the delivery", "idle; a gets; a says pending; status pending; settled", safe},
		{"no status, and nothing was sent", "a gets; a says pending; idle; settled", "acknowledged-then-lost"},
		{"no status, and the job died with its worker",
			"a gets; a says pending; a sends held; a killed; release dropped; idle; settled", "acknowledged-then-lost"},
		{"no status, and the job may have given up", "a gets; a says pending; a sends unavailable; idle; settled", safe},
		{"no status, and the job is done", "a gets; a says pending; a sends; idle; settled", safe},
		{"the webhook's work is lost",
			"given mail-on-webhook; a gets; a sends; a says pending; a hooked; a acks; status pending; idle; settled", "webhook-dropped"},
	}.judge(t, "lost-operation")
}
