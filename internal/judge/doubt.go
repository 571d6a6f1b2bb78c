package judge

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/history"
)

// Reason is why a history cannot show that the target is safe.
type Reason int

// The reasons.
const (
	// Marked means that the harness has said why, in a mark.
	Marked Reason = iota
	GaveUpWhileHeld
	SignalMissedSender
	RaceMissed
	WriteWhileUnreachable
	NeverUnreachable
	StateUnread
	StatusFailed
	ClockBehind
	Unattributed
	ReadingFailed
	RowsMixed
	DifferenceUnconfirmed
	StillPending
)

// Doubt is a Reason, with the parts of the history that it is about.
type Doubt struct {
	Reason Reason
	// Missed is set if the cause is timing, so that another try may do better.
	Missed bool
	Of     *attribute.Account
	Mark   history.Mark
	Held   Held
	Claim  history.Claim
	Effect *history.Effect
	// Name is a kind or a field, and Error what a reading or a clean run failed with.
	Name, Error string
	// Rules lists those whose findings do not count because of the doubt.
	Rules []string
}

// Missed returns how a trial that ran to its end missed its moment, or nil.
func Missed(h *history.History) *Doubt {
	if gap := prove(h); gap != nil && gap.Missed && stopped(h) == nil {
		return gap
	}
	return nil
}

// stopped returns why the trial could not go on, if it could not.
func stopped(h *history.History) *Doubt {
	if i := slices.IndexFunc(h.Marks, func(m history.Mark) bool { return m.Kind == history.Error }); i >= 0 {
		return &Doubt{Mark: h.Marks[i]}
	}
	return nil
}

// doubtOf returns why one operation's history cannot show that the target is safe, if it cannot.
func doubtOf(a *attribute.Account) *Doubt {
	for _, r := range a.H.Readings {
		if r.Operation == a.N && r.Error != "" {
			return &Doubt{Reason: ReadingFailed, Of: a, Name: r.Kind, Error: r.Error}
		}
	}
	if i := slices.IndexFunc(a.H.Setting.Own, a.Mixed); i >= 0 {
		return &Doubt{Reason: RowsMixed, Of: a, Name: a.H.Setting.Own[i].Kind}
	}
	if e, d, failure := a.Unconfirmed(); e != nil {
		return &Doubt{Reason: DifferenceUnconfirmed, Of: a, Effect: e, Name: d.Field, Error: failure}
	}
	gaveUp := !a.LastStatus().At.Happened() && (a.WentIdle() || a.Refusal(end) != nil)
	mustFinish := a.H.Setting.Promise.MustFinish() || a.Revision
	overdue := mustFinish && a.Unfinished() && a.LastClaim().State == history.Pending && !a.WentIdle()
	if !a.H.Marked(history.Stalled) && (overdue || (a.Abandoned() && !a.DoneSilently() && !gaveUp)) {
		return &Doubt{Reason: StillPending, Of: a}
	}
	return nil
}
