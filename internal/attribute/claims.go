package attribute

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
)

// Settled reports whether the target has had every chance to finish. It need not finish what has been revised.
func (a *Account) Settled() bool {
	return a.H.FirstMark(history.Settled).Happened() && (a.Sibling == nil || a.Revision)
}

// AboutChange reports whether a claim replies to changed parameters that should have been rejected.
func (a *Account) AboutChange(c history.Claim) bool { return !a.Revision && a.H.Changed(c) }

// Latest returns the last claim about the operation as it was authorised that matches, or the zero Claim.
func (a *Account) Latest(match func(history.Claim) bool) history.Claim {
	for _, c := range slices.Backward(a.Claims) {
		if !a.AboutChange(c) && match(c) {
			return c
		}
	}
	return history.Claim{}
}

// LastClaim returns the target's last word on the operation.
func (a *Account) LastClaim() history.Claim {
	return a.Latest(func(history.Claim) bool { return true })
}

// LastStatus returns what the target last showed to have stored.
func (a *Account) LastStatus() history.Claim { return a.Latest(history.Claim.IsStatus) }

// LastReply returns what the caller was last told.
func (a *Account) LastReply() history.Claim {
	return a.Latest(func(c history.Claim) bool { return !c.IsStatus() })
}

// DeliveredBetween reports whether a delivery of the operation began between two moments.
func (a *Account) DeliveredBetween(after, before history.Moment) bool {
	return a.NextDelivery(after).Before(before)
}

// NextDelivery returns when the first delivery after a moment began, or End.
func (a *Account) NextDelivery(after history.Moment) history.Moment {
	for _, d := range a.Deliveries {
		if after.Seq < d.Began.Seq {
			return d.Began
		}
	}
	return End
}

// OverlapBefore reports whether two of the operation's deliveries were open at once before a moment.
func (a *Account) OverlapBefore(at history.Moment) bool {
	for i, d := range a.Deliveries {
		if d.Began.Before(at) && slices.ContainsFunc(a.Deliveries[:i], func(earlier history.Delivery) bool { return d.Began.Before(earlier.Ended) }) {
			return true
		}
	}
	return false
}

// Covers reports whether a claim speaks for an effect: the effect was under way when the claim was made, or followed it
// with nothing new to set it off. One that another delivery made in a fresh try is not covered.
func (a *Account) Covers(c history.Claim, e *history.Effect) bool {
	r := a.RequestOf(e)
	if r == nil {
		return a.coversRow(c, e)
	}
	// The other delivery may have been waiting on a lock, and may then send before the refused one has replied.
	refusal := a.refusalOf(c)
	triedAnew := refusal != nil && r.Delivery != 0 && r.Delivery != refusal.Delivery && refusal.Answered.Before(r.Arrived)
	return !triedAnew && (r.Arrived.Before(c.At) || (!a.DeliveredBetween(c.At, r.Arrived) && !r.ByPayer()))
}

// RepliesToMaker reports whether a claim is the reply to the delivery that made an effect.
func (a *Account) RepliesToMaker(c history.Claim, e *history.Effect) bool {
	if c.IsStatus() {
		return false
	}
	if r := a.RequestOf(e); r != nil {
		return r.Delivery == c.Delivery
	}
	return slices.EqualFunc(a.DeliveriesDuring(a.ReadingOf(e)), []int{c.Delivery}, func(d history.Delivery, n int) bool { return d.N == n })
}

// refusalOf returns the refusal that the delivery which a claim replies to got as its last answer at some write, or nil.
func (a *Account) refusalOf(c history.Claim) *history.Request {
	var later []*history.Request
	for _, r := range slices.Backward(a.Attempts) {
		if c.IsStatus() || r.Delivery != c.Delivery {
			continue
		}
		if r.RefusedForGood() && !r.Lost && !slices.ContainsFunc(later, r.SameWrite) {
			return r
		}
		later = append(later, r)
	}
	return nil
}

// Unfinished reports whether the operation settled without a required effect, and was not declined.
func (a *Account) Unfinished() bool {
	return a.Settled() && len(a.Missing(End)) > 0 && a.Refusal(End) == nil
}

// Abandoned reports whether the target accepted the operation and still calls it pending after settling,
// though the next move is not the customer's.
func (a *Account) Abandoned() bool {
	awaitsCustomer := a.Refusal(End) != nil && slices.ContainsFunc(a.Attempts, func(r *history.Request) bool { return r.AwaitsCustomer })
	return a.Settled() && a.LastReply().State == history.Pending && a.LastClaim().State == history.Pending && !awaitsCustomer
}

// DoneSilently reports whether a target without a status action has nothing left to do for the operation.
func (a *Account) DoneSilently() bool { return !a.LastStatus().At.Happened() && a.complete() }

// WentIdle reports whether the idle action said that no work was left, after the operation's last delivery.
func (a *Account) WentIdle() bool { return a.H.MarkedBetween(history.Idle, a.LastReply().At, End) }

// MayStillFinish reports whether work on the operation is pending or scheduled, for all that the history shows.
func (a *Account) MayStillFinish() bool {
	return a.H.Marked(history.Doubt) || (a.LastClaim().State == history.Pending && !a.WentIdle() && !a.H.Marked(history.Stalled))
}
