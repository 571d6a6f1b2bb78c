package history

import "slices"

// Mark is something that the harness did or noticed, apart from deliveries, requests and claims.
type Mark struct {
	Kind MarkKind `json:"kind"`
	At   Moment   `json:"at"`
	// Worker, Request and Statement are set where the mark concerns one.
	Worker    string `json:"worker,omitempty"`
	Request   int    `json:"request,omitempty"`
	Statement int    `json:"statement,omitempty"`
	// Text is a short phrase for people: "25h0m0s pass", "held after the commit".
	Text string `json:"text"`
}

// MarkKind says what a Mark records.
type MarkKind string

// The kinds of mark.
const (
	Started    MarkKind = "started" // a long-lived worker is up
	Killed     MarkKind = "killed"
	Terminated MarkKind = "terminated"
	Paused     MarkKind = "paused"
	Resumed    MarkKind = "resumed"
	Held       MarkKind = "held"
	Released   MarkKind = "released"
	Cut        MarkKind = "cut"   // the sender was cut off while its request lives on
	Raced      MarkKind = "raced" // two deliveries are with their workers, and neither has been answered
	Advanced   MarkKind = "advanced"
	Skipped    MarkKind = "skipped"   // time was moved to fire the target's timers
	Outwaited  MarkKind = "outwaited" // the sender of a request that hangs had not given up after two minutes
	Stalled    MarkKind = "stalled"   // work was left, though every timer and schedule of the target's had had its time
	Crowded    MarkKind = "crowded"   // other people's objects were added to the destination
	Recovered  MarkKind = "recovered"
	Returned   MarkKind = "returned" // after the payer had paid, a reading of the status set off a write, as a success page does
	StoreDown  MarkKind = "store-down"
	StoreUp    MarkKind = "store-up"
	StoreFault MarkKind = "store-fault" // a statement or its reply was lost, or it was made to fail
	Settling   MarkKind = "settling"
	Settled    MarkKind = "settled"
	Idle       MarkKind = "idle"    // the idle action said that no work is left
	Watched    MarkKind = "watched" // without an idle action, how long nothing happened
	Blocked    MarkKind = "blocked" // a worker tried to reach another host
	Reached    MarkKind = "reached" // a worker connected to a real server
	Noted      MarkKind = "noted"

	Unreachable MarkKind = "unreachable" // from here on, no connection to a destination can be made
	Reachable   MarkKind = "reachable"
)

// The kinds of mark by which the harness accounts for itself.
const (
	Waited   MarkKind = "waited"    // why the harness stopped waiting for a worker
	CutShort MarkKind = "cut-short" // a step did less than its plan says
	Missed   MarkKind = "missed"    // a step missed its moment, so the trial is worth another try
	Doubt    MarkKind = "doubt"     // the trial cannot show that the target is safe
	Error    MarkKind = "error"     // the trial could not go on

	RealTimer  MarkKind = "real-timer" // the trial may have ended before a timer that keeps to real time
	Uncounted  MarkKind = "uncounted"  // target.prepare called a destination
	Unfollowed MarkKind = "unfollowed" // a peer passed on something that it cannot follow
)

// FirstMark returns when a kind of mark was first made, or the zero Moment.
func (h *History) FirstMark(kind MarkKind) Moment {
	for _, m := range h.Marks {
		if m.Kind == kind {
			return m.At
		}
	}
	return Moment{}
}

// Marked reports whether the harness made any of some kinds of mark.
func (h *History) Marked(kinds ...MarkKind) bool {
	return slices.ContainsFunc(h.Marks, func(m Mark) bool { return slices.Contains(kinds, m.Kind) })
}

// MarkedBetween reports whether the harness made a kind of mark between two moments.
func (h *History) MarkedBetween(kind MarkKind, after, before Moment) bool {
	return slices.ContainsFunc(h.Marks, func(m Mark) bool { return m.Kind == kind && after.Seq < m.At.Seq && m.At.Before(before) })
}

// Interrupted reports whether a worker was stopped, or its store failed.
func (h *History) Interrupted() bool {
	return h.Marked(Killed, Terminated, Paused, StoreDown, StoreFault)
}
