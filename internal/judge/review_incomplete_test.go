package judge_test

import "testing"

func TestReviewIncomplete(t *testing.T) {
	table{
		{"all there, with the text", "a gets; a says unknown; status unknown review attempts evidence text=Order-first", safe},
		{"with the amount", `a gets; a says unknown; status unknown review attempts evidence text={"amount":4523}`, safe},
		{"with the amount in units", "a gets; a says unknown; status unknown review attempts evidence text=$45.23", safe},
		{"with the amount in cents", "a gets; a says unknown; status unknown review attempts evidence text=452300", safe},
		{"the amount's digits in a longer number",
			"given reviews; a gets; a says unknown; status unknown review attempts evidence text=1745230", "nothing-to-review"},
		{"no attempts", "given reviews; a gets; a says unknown; status unknown review evidence text=4523", "nothing-to-review"},
		{"no evidence", "given reviews; a gets; a says unknown; status unknown review attempts text=4523", "nothing-to-review"},
		{"no record", "given reviews; a gets; a says unknown; status absent review", "nothing-to-review"},
		{"stuck as pending", "given reviews; a gets; a says unknown; status pending review", "nothing-to-review"},
		{"accepted, and still at work", "a gets; a says pending; status pending review", safe},
		{"resolved", "a gets; a sends; a says confirmed; status confirmed review", safe},
		{"the config does not ask for it", "a gets; a says unknown; status unknown review", "nothing-to-review (warning)"},
		{"not read for review", "a gets; a says unknown; status unknown", safe},
	}.judge(t, "review-incomplete")
}
