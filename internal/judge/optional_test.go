package judge_test

import "testing"

func TestWriteForOneCustomerIsMadeOnce(t *testing.T) {
	const welcome = `given no-expect; clean a sends; clean a sends kind=mail bare .to=$EMAIL
		add same-params; a gets; a sends; a sends kind=mail bare .to=$EMAIL; a says confirmed; a gets op=2; `
	const receipt = `given no-expect; clean a sends; clean a sends kind=mail bare .to=$EMAIL .order=$OP
		add same-params; a gets; a sends; a sends kind=mail bare .to=$EMAIL .order=$OP; a says confirmed; a gets op=2; `
	table{
		{"no second welcome", welcome + "a sends; a says confirmed; settled", "?notice:mail:"},
		{"no second payment", welcome + "a says confirmed; settled", "identity-from-content"},
		{"no second receipt", receipt + "a sends; a says confirmed; settled", "identity-from-content"},
	}.judge(t, "merged-operations")
}

func TestWriteThatTheIDChooses(t *testing.T) {
	table{
		{"only this id has it", "given no-expect; clean a sends; clean a sends kind=audit only=op-one; a gets; a sends; a sends kind=audit; a says confirmed; settled", safe},
		{"no id has it", "given no-expect; a gets; a sends; a sends kind=audit; a says confirmed; settled", "?unplanned:audit:"},
		{"the config does not list it", "given expect:audit=0-0; clean a sends; clean a sends kind=audit only=op-one; a gets; a sends; a sends kind=audit; a says confirmed; settled", "unexpected-kind"},
	}.judge(t, "wrong-effect")
	table{
		{"only this id lacks it", "given no-expect; clean a sends; clean a sends kind=audit only=op-clean; a gets; a sends; a says confirmed; settled", safe},
		{"every id has it", "given no-expect; clean a sends; clean a sends kind=audit; a gets; a sends; a says confirmed; settled", "step-abandoned"},
	}.judge(t, "false-success")
}
