package judge_test

import (
	"strings"
	"testing"
)

func TestAssumedEffects(t *testing.T) {
	plays := func(given, clean string) string {
		return "given " + given + "; clean " + strings.ReplaceAll(clean, ";", "; clean") + "; a gets; " + clean + "; a says confirmed; settled"
	}
	table{
		{"a hedged request", plays("no-expect", "2x a sends .attempt=#"), "assumed-effects"},
		{"two with a time", plays("no-expect", "2x a sends .time=%#"), "assumed-effects"},
		{"two that are equal", plays("no-expect", "2x a sends"), "assumed-effects"},
		{"expect says so", plays("just-2", "2x a sends .attempt=#"), safe},
		{"two amounts", plays("no-expect", "a sends .amount=$A/4; a sends .amount=$A/2"), safe},
		{"two parts of a text", plays("no-expect", "2x a sends .text=$TEXT~(#/2)"), safe},
		{"two kinds", plays("no-expect", "a sends; a sends kind=note"), safe},
		{"only a trial without faults says it", plays("no-expect", "2x a sends .attempt=#") + "; b gets", safe},
	}.judge(t, "assumed-effects")
}
