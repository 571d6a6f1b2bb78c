package smtp

import (
	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
)

// The faults that only a mail can be given.
const (
	CutBeforeQuit    plan.Fault = "cut-before-quit"   // the mail gets its 250, and then the connection is closed
	DeferRecipient   plan.Fault = "defer-recipient"   // its second recipient gets a 450, and the others are taken
	DeclineRecipient plan.Fault = "decline-recipient" // likewise, a 550
)

func init() {
	isMail := func(_ *history.History, r *history.Request) (int, bool) { return 0, r.Route == fake.MailRoute }
	toSeveral := func(h *history.History, r *history.Request) (int, bool) {
		return 0, r.Route == fake.MailRoute && len(h.Recipients(r)) > 1
	}
	const several = "a mail with a second recipient, sent to the destination smtp"
	plan.Declare(
		plan.Declared{Fault: CutBeforeQuit, Needs: "a mail, sent to the destination smtp", Fits: isMail, Rarity: 0.3},
		plan.Declared{Fault: DeferRecipient, Needs: several, Fits: toSeveral, Rarity: 0.3},
		plan.Declared{Fault: DeclineRecipient, Needs: several, Fits: toSeveral, Rarity: 0.5, Declines: true},
	)
}

// takes reports whether one of those faults fits the exchange. A recipient is refused before its mail is whole.
func (x *exchange) takes(s plan.Step) bool {
	if x.whole != nil {
		return s.Fault == DeferRecipient || s.Fault == DeclineRecipient
	}
	return s.Fault == CutBeforeQuit && x.request.Route == fake.MailRoute
}
