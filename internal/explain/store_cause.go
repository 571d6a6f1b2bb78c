package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// storeCause is what was done at the target's database in a trial, and what a violation then says about the target.
type storeCause struct{ observed, cause, inferred, mend string }

// explainByStore adds the window in the database to a violation. That is also the likeliest cause of one that races and crashes bring about.
func (a account) explainByStore(f *result.Finding) {
	c := storeCauseOf(a.H)
	if c.observed == "" || f.Severity != result.Violation {
		return
	}
	f.Observed += " " + c.observed
	if f.Rule == "duplicate-effect" || (c.cause == "read-then-write" && f.Rule != "personal-data-in-key") {
		f.Cause, f.Inferred, f.Mend = c.cause, c.inferred, c.mend
	}
	if (f.Cause == "confirmed-without-row" || f.Cause == "confirmed-in-flight") && a.confirmedAfterStoreError() {
		f.Cause, f.Inferred = "store-error-ignored", "The database's error was passed over, as when the result of a commit is not checked."
		f.Mend = "Check the error of every write and of the commit. After one, do the transaction again, or say unknown."
	}
}

// confirmedAfterStoreError reports whether a reply said confirmed though a statement of its delivery had failed, and only the empty end of its transaction came after it.
func (a account) confirmedAfterStoreError() bool {
	return slices.ContainsFunc(a.H.Claims, func(c history.Claim) bool {
		if c.Operation != a.N || c.IsStatus() || c.State != history.Confirmed {
			return false
		}
		failed := false
		for _, s := range a.H.Statements {
			during := a.H.Delivery(c.Delivery).Began.Before(s.Arrived) && s.Arrived.Before(c.At)
			if during && s.Worker == c.Worker {
				failed = s.Result.Code != "" || (failed && (s.Ends || s.Result.Text == "ROLLBACK") && !s.Result.Changed)
			}
		}
		return failed
	})
}

// inWordsOf puts a store's own means in place of SQL's.
func inWordsOf(store history.Store, c storeCause) storeCause {
	for _, advice := range advisers {
		if advice.Store != nil && advice.Store(store) {
			c.inferred, c.mend = cmp.Or(advice.Words[c.cause].Inferred, c.inferred), cmp.Or(advice.Words[c.cause].Mend, c.mend)
		}
	}
	return c
}

func refusedAsReadOnly(s history.Statement) bool {
	return slices.ContainsFunc(advisers, func(advice Advice) bool {
		return advice.Store != nil && advice.Store(s.Store) && slices.Contains(advice.ReadOnly, s.Result.Code)
	})
}

func storeCauseOf(h *history.History) storeCause {
	if s := aimedAt(h); s != nil {
		return inWordsOf(s.Store, explainStatement(h, s))
	}
	i := slices.IndexFunc(h.Statements, refusedAsReadOnly)
	if i < 0 || !h.FirstMark(history.StoreDown).Happened() {
		return storeCause{}
	}
	return storeCause{
		fmt.Sprintf("The database was read-only, and refused `%s`.", h.Statements[i].Name), "sent-unrecorded",
		"The work was done though it could not be recorded: the error was passed over, or nothing is written before the work.",
		"Record the attempt and its key first, and stop if that fails.",
	}
}

// aimedAt returns the first statement that was held or got a fault, or nil. A worker that is paused at one only sets the scene for the next.
func aimedAt(h *history.History) (aimed *history.Statement) {
	for i, s := range h.Statements {
		if s.Hold == "" && s.Fault == "" {
			continue
		}
		aimed = &h.Statements[i]
		if !slices.ContainsFunc(h.Marks, func(m history.Mark) bool {
			return m.Kind == history.Paused && m.Worker == s.Worker && s.Arrived.Before(m.At)
		}) {
			break
		}
	}
	return aimed
}

func explainStatement(h *history.History, s *history.Statement) storeCause {
	killed := slices.ContainsFunc(h.Marks, func(m history.Mark) bool {
		return (m.Kind == history.Killed || m.Kind == history.Terminated) && m.Worker == s.Worker && s.Arrived.Before(m.At)
	})
	switch {
	case s.Hold != "" && killed:
		return storeCause{
			fmt.Sprintf("Worker %s was killed %s.", s.Worker, placeOf(h, s)), "crash-between-commits",
			"The work and the record that it is done are made final apart, and the worker died between them.",
			"Commit rows together with their record, in one transaction. Before a request, commit its key, and reuse that after a restart.",
		}
	case s.Hold != "" && !s.Lost:
		return storeCause{
			fmt.Sprintf("Worker %s was held %s.", s.Worker, placeOf(h, s)), "read-then-write",
			"Another worker changed the state in that window, and the held one went on from what it had read before.",
			"Check and write in one statement, and go by the rows that it changed: UPDATE … WHERE with the state that was read, or INSERT under " +
				"a unique key. Or take a lock first, such as SELECT … FOR UPDATE, and read again under it. Under REPEATABLE READ that read still sees the old rows.",
		}
	case s.Result.Code != "":
		return storeCause{
			fmt.Sprintf("`%s` failed with a serialization failure.", s.Name), "transaction-rerun",
			"The work was run again after the rollback, with what the rollback could not take back.",
			"Keep requests and earlier commits out of what is retried, or give the request a key that was committed before.",
		}
	case !s.Answered.Happened():
		return storeCause{
			fmt.Sprintf("Worker %s lost its database connection %s.", s.Worker, placeOf(h, s)), "crash-between-commits",
			"The work was done, and the record of it was lost with the connection.",
			"Commit rows together with their record, in one transaction. Before a request, commit its key, and reuse that.",
		}
	case rerun(h, s):
		return storeCause{
			fmt.Sprintf("`%s` committed, and its reply was lost. Worker %s then sent it again on another connection, with the same values.", s.Name, s.Worker),
			"statement-rerun",
			"A statement that commits by itself was repeated. Some drivers do that when the connection closes before the reply: " +
				"the caller sees no error. Or the target's own code retried it.",
			"Make the statement safe to repeat, with a unique key that refuses the second row. No driver repeats a COMMIT that is sent apart.",
		}
	}
	return storeCause{
		fmt.Sprintf("`%s` ran, and its reply was lost.", s.Name), "commit-in-doubt",
		"A lost connection was read as a rollback, so the work was done again.",
		"After an error at a commit, read what is stored before trying again. Let a unique key refuse the second row.",
	}
}

// rerun reports whether the next thing that a worker did after a statement, unprompted, was to send the same on another connection.
func rerun(h *history.History, s *history.Statement) bool {
	for _, next := range h.Statements[s.N:] {
		if next.Worker != s.Worker || next.Store != s.Store || next.During != s.During {
			continue
		}
		prompted := slices.ContainsFunc(h.Deliveries, func(d history.Delivery) bool { return s.Arrived.Before(d.Began) && d.Began.Before(next.Arrived) })
		return !s.Ends && !prompted && next.ID == s.ID && next.Connection != s.Connection && slices.Equal(next.Values, s.Values)
	}
	return false
}

// placeOf says where in its work a worker stood at a statement: "between `SELECT state FROM job` and `UPDATE job`".
func placeOf(h *history.History, s *history.Statement) string {
	if s.Hold == "after-statement" {
		return fmt.Sprintf("after `%s`, before it had the reply", s.Name)
	}
	var last string
	var at history.Moment
	for _, earlier := range h.Statements {
		// Other connections may be another role's.
		related := (earlier.Store == s.Store && earlier.Connection == s.Connection) || (earlier.Worker == s.Worker && earlier.During == s.During)
		if related && at.Seq < earlier.Arrived.Seq && earlier.Arrived.Before(s.Arrived) {
			last, at = earlier.Name, earlier.Arrived
		}
	}
	for _, r := range h.Requests {
		if r.Worker == s.Worker && at.Seq < r.Arrived.Seq && r.Arrived.Before(s.Arrived) {
			last, at = r.Route, r.Arrived
		}
	}
	if last == "" {
		return fmt.Sprintf("before `%s`", s.Name)
	}
	return fmt.Sprintf("between `%s` and `%s`", last, s.Name)
}
