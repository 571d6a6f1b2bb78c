package plan

import (
	"strings"
	"testing"
)

func TestServiceEnqueueAndRequiredBelongToTheirSteps(t *testing.T) {
	for _, row := range []struct {
		step    Step
		refusal string
	}{
		{Step{Do: DropService, Service: "broker"}, ""},
		{Step{Do: CloseService}, "needs service"},
		{Step{Do: Recover, Service: "broker"}, "service belongs to"},
		{Step{Deliver: "a", Enqueue: true}, ""},
		{Step{Start: "a", Enqueue: true}, "enqueue belongs to"},
		{Step{Deliver: "a", Enqueue: true, Lose: Reply}, "enqueue belongs to"},
		{Step{Deliver: "a", With: &Step{Deliver: "b", Enqueue: true}}, "enqueue belongs to"},
		{Step{Fault: Reset, Required: true}, ""},
		{Step{Fault: Reset, Required: true, Optional: true}, "required belongs to"},
		{Step{Deliver: "a", Required: true}, "required belongs to"},
	} {
		err := new(Order).Admit(row.step)
		if (err == nil) != (row.refusal == "") || (err != nil && !strings.Contains(err.Error(), row.refusal)) {
			t.Errorf("%+v: got %v, want %q", row.step, err, row.refusal)
		}
	}
}
