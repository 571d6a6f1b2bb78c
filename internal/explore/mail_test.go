package explore

import (
	"testing"

	"github.com/retrydrill/retrydrill/internal/plan"
)

func TestAMailGetsOnlyFaultsThatASafeSenderSurvives(t *testing.T) {
	writes := []move{fault(plan.Reset, 0, 0), fault(plan.Error, 0, 0), fault(plan.BadGateway, 0, 0)}
	for recipients, want := range map[int]string{1: "reset+cut-before-quit", 2: "reset+cut-before-quit+defer-recipient+decline-recipient"} {
		if got := schedule(mailMoves(writes, recipients)).String(); got != want {
			t.Errorf("with %d recipients: %s, want %s", recipients, got, want)
		}
	}
}
