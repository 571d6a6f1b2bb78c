package config

import (
	"testing"

	"github.com/retrydrill/retrydrill/internal/history"
)

const withOperations = "testdata/v1/operations.yaml"

func TestAnOperationAddsToWhatAllShare(t *testing.T) {
	all, err := LoadAll(withOperations)
	if err != nil {
		t.Fatal(err)
	}
	pay, refund := all[0], all[1]
	same(t, "deliver", []string{pay.Target.Deliver.Command, refund.Target.Deliver.Command}, []string{"./pay", "./refund"})
	same(t, "status", refund.Target.Status.Command, "./status")
	same(t, "params of pay", pay.Operation.Params, map[string]string{"plan": "gold"})
	same(t, "params of refund", refund.Operation.Params, map[string]string{"plan": "gold", "reason": "late"})
	same(t, "kinds expected", []int{len(pay.Expect.Kinds), len(refund.Expect.Kinds)}, []int{1, 2})
	same(t, "promise", []Promise{pay.Promise, refund.Promise}, []Promise{"", Promise(history.Once)})
	same(t, "baseline", refund.BaselinePath(), "testdata/v1/known.yaml")

	for c, want := range map[*Config][]history.Excuse{
		pay:    nil,
		refund: {{Harm: history.Harm{Rule: "duplicate-effect", Effect: "refund", Route: "POST /v1/refunds"}, Reason: "SHOP-3"}},
	} {
		if err := c.CheckWaivers(Vocabulary{Operations: []string{"pay", "refund"}, Rules: []string{"duplicate-effect"}, Kinds: c.Kinds()}); err != nil {
			t.Fatal(err)
		}
		got, _ := c.Waivers("outage", "503")
		same(t, "waivers of "+c.Name, got, want)
	}
}
