package explore

import (
	"slices"
	"testing"

	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
)

func TestAMailGetsOnlyFaultsThatASafeSenderSurvives(t *testing.T) {
	writes := []move{fault(plan.Reset, 0, 0), fault(plan.Error, 0, 0), fault(plan.BadGateway, 0, 0)}
	for recipients, want := range map[int]string{1: "reset+cut-before-quit", 2: "reset+cut-before-quit+defer-recipient+decline-recipient"} {
		h := &history.History{
			Requests: []history.Request{{N: 1, Call: history.Call{Route: fake.MailRoute}}},
			Effects:  slices.Repeat([]history.Effect{{Request: 1, Recipient: "someone"}}, recipients),
		}
		if got := schedule(append(keyless(writes), declaredMoves(h, h.Request(1))...)).String(); got != want {
			t.Errorf("with %d recipients: %s, want %s", recipients, got, want)
		}
	}
}
