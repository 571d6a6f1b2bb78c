package ledger

import (
	"crypto/rand"
	"os"
	"syscall"
	"time"

	"github.com/retrydrill/retrydrill/detection/integrations/defect"
	"github.com/retrydrill/retrydrill/detection/integrations/provider"
)

// Step builds one write from the order and the receipt of the step before.
type Step func(o provider.Order, previous string) provider.Write

// Flow says how an operation is carried out.
type Flow struct {
	Steps     []Step
	Exclusion Exclusion
	// Tries bounds the attempts at one write in one run.
	Tries int
	// Charges says that the first step takes money, so the operation cannot simply fail when a later step is refused.
	// With a Refund it gives the money back first. Without one it stays open, and the refused step is tried again.
	Charges bool
	Refund  Step
}

// Deliver stores an order and carries it out.
func (f Flow) Deliver(e Entry, o provider.Order) Claim {
	if defect.Is("lookup-then-insert") && e.read().State == Absent {
		return f.insertRow(e, o)
	}
	if !e.Admit(o) {
		return Claim{State: Rejected}
	}
	if done := e.read(); done.State == Confirmed && defect.Is("repeat-resets-state") {
		e.update(func(r *record) { r.State = Pending })
		return done.Claim
	}
	return f.Drive(e)
}

// insertRow carries an order out under a row of its own, as in a table without a unique index.
// A delivery that comes after the insert finds the order busy.
func (f Flow) insertRow(e Entry, o provider.Order) Claim {
	time.Sleep(300 * time.Millisecond) // a spam filter, between the look-up and the insert
	defer Lock(string(e)+".lock", syscall.LOCK_SH).Close()
	row := Entry(string(e) + "." + rand.Text())
	e.Admit(o)
	row.Admit(o)
	f.Drive(row)
	return e.update(func(r *record) { *r = row.read() }).Claim
}

// Recover takes up every operation of a table whose outcome is unknown.
func (f Flow) Recover(table string) {
	for _, e := range Entries(table) {
		if e.read().State == Unknown {
			f.Drive(e)
		}
	}
}

// Drive takes a stored operation as far as is safe.
func (f Flow) Drive(e Entry) Claim {
	if done := e.read(); done.State == Confirmed && !defect.Is("success-forgotten", "batch-retried-whole") {
		return done.Claim
	}
	release := f.Exclusion.take(e)
	switch {
	case release == nil && defect.Is("busy-read-as-done"):
		return Claim{State: Confirmed}
	case release == nil:
		return Claim{State: Unknown, Evidence: []string{"busy"}}
	}
	defer release()
	stored := e.update(reopen)
	state, receipt, runID := Confirmed, "", rand.Text()
	if stored.Cancelled {
		return conclude(e, f.cancel(e, runID), "")
	}
	for n, step := range f.Steps {
		t := task{Entry: e, n: n, step: step, order: stored.Order, previous: receipt, runID: runID}
		state = t.perform(f.Tries)
		if state == Failed && n == 0 && defect.Is("decline-passed-over") {
			continue
		}
		if state == Failed && n > 0 && f.Charges {
			state = f.cancel(e, runID)
		}
		if state != Confirmed {
			if n > 0 && defect.Is("later-steps-optional") {
				state = Confirmed
			}
			break
		}
		receipt = e.read().Steps[n].Receipt
	}
	return conclude(e, state, receipt)
}

// cancel handles a refusal that comes after the payment. The operation has failed only once the money is back.
func (f Flow) cancel(e Entry, runID string) State {
	switch {
	case defect.Is("failed-after-paying"):
		return Failed
	case f.Refund == nil:
		return Unknown
	}
	stored := e.update(func(r *record) { r.Cancelled = true })
	t := task{Entry: e, n: len(f.Steps), step: f.Refund, order: stored.Order, previous: stored.Steps[0].Receipt, runID: runID}
	if defect.Is("money-kept") || t.perform(f.Tries) == Confirmed {
		return Failed
	}
	return Unknown
}

// reopen makes sure that a crash from here on does not leave "failed" beside an effect.
func reopen(r *record) {
	if r.State == Failed {
		r.State = Unknown
	}
	for n, p := range r.Steps {
		if defect.Is("success-forgotten", "batch-retried-whole") && r.State == Confirmed || defect.Is("steps-start-over") && p.Receipt != "" {
			r.Steps[n] = progress{}
		}
	}
}

func conclude(e Entry, state State, receipt string) Claim {
	if state == Unknown && defect.Is("row-deleted-on-error") {
		Must(os.Remove(string(e)))
		return Claim{State: Unknown}
	}
	return e.update(func(r *record) {
		if state == Confirmed {
			r.State, r.Receipt = state, receipt
		} else if r.State != Confirmed {
			r.State = state
		}
	}).Claim
}
