package learn

import (
	"fmt"
	"slices"
	"time"

	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
)

// Store is what the runs without faults showed of the target's use of its database.
type Store struct {
	// Points are the statements that faults and holds can be aimed at, in order.
	Points []Point
	// Polled lists the IDs of the statements that idle workers make, and Asked those that the harness's own questions set off.
	Polled, Asked []string
	// chores are those of Polled that touch rows even then, such as a heartbeat. Any other has found work when it does.
	chores []string
	// waiting and unsteady count the statements that are no points: late rounds of a loop that waits or varies in length,
	// and those that one clean run lacked.
	waiting, unsteady int
	// unsteadyCommits is set if one of the latter was a commit.
	unsteadyCommits bool
	unfollowed      []string
}

// Point is the nth statement with an ID, counted from 1.
type Point struct {
	ID, Name   string
	Occurrence int
	During     history.Activity
	// Commits is set if it makes changes final, and Serializes if it can be given a serialization failure.
	Commits, Serializes bool
	// Deadlocks is as in history.Statement.
	Deadlocks bool
	// Polled is set on a poll that found work. Only such ones count as its occurrences, so it is known only once it has run.
	Polled bool
	// Races is unset where a hold before it, or after it if it is Polled, could not differ from another trial.
	Races bool
	// After is the last write that had been made before it, or 0.
	After int
	// Stalled is set on what recover does while a worker is paused at that write.
	Stalled int
	// Spared is set on one that gets a fault only when it is asked for by name, as others are like it.
	Spared bool
	// Follows is set on a commit if its sender was seen to do nothing but read since the commit before it, which is a point too.
	// To die before this one then leaves what it does to die after that one.
	Follows bool

	form, role string
}

// StoreEvidence is what Store is learned from.
type StoreEvidence struct {
	// Clean holds the clean runs of the first parameter set.
	Clean []*history.History
	// Idle is a run in which a worker got no delivery, or nil if workers only act on one.
	Idle *history.History
	// Stalled has, for each of the first writes, a run in which recover ran while a worker was paused at it, or nil.
	Stalled []*history.History
}

// LearnStore finds the fault points among the statements of the runs without faults.
func (m *Model) LearnStore(evidence StoreEvidence) {
	s := &m.Store
	if evidence.Idle != nil {
		s.learnIdle(evidence.Idle, history.Moment{})
	}
	for _, h := range evidence.Clean {
		s.learnIdle(h, h.Delivery(1).Began)
	}
	s.Points = s.points(evidence.Clean[0], m.ofTheOperation(evidence.Clean[0]))
	for _, h := range evidence.Clean[1:] {
		s.keepSteady(new(Store).points(h, m.ofTheOperation(h)))
	}
	for i := range s.Points {
		s.Points[i].Follows = s.Points[i].Follows && (!m.Background || s.Points[i].role != s.Points[0].role)
	}
	clean := slices.Clone(s.Points)
	for i, h := range evidence.Stalled {
		if h == nil {
			continue
		}
		for _, p := range s.points(h, m.ofRecover(h, clean)) {
			p.Stalled, p.Follows = i+1, false
			s.Points = append(s.Points, p)
		}
	}
	s.spareAlike()
	s.numberLateRoundsLast()
	for _, mark := range evidence.Clean[0].Marks {
		if mark.Kind == history.Unfollowed {
			s.unfollowed = append(s.unfollowed, mark.Text)
		}
	}
}

// keepSteady leaves out the points that another clean run lacks.
func (s *Store) keepSteady(again []Point) {
	var steady []Point
	rounds, roundsAgain := roundsOf(s.Points), roundsOf(again)
	for _, p := range s.Points {
		switch {
		case p.Occurrence > sureRounds && rounds[p.ID] != roundsAgain[p.ID]:
			s.waiting++
		case p.Occurrence > roundsAgain[p.ID]:
			s.unsteady, s.unsteadyCommits = s.unsteady+1, s.unsteadyCommits || p.Commits
		default:
			steady = append(steady, p)
		}
	}
	s.Points = steady
}

// roundsOf returns the last occurrence of each ID.
func roundsOf(points []Point) map[string]int {
	rounds := map[string]int{}
	for _, p := range points {
		rounds[p.ID] = p.Occurrence
	}
	return rounds
}

// learnIdle reads what workers did before they had work, and what the questions at the end of a run set off.
func (s *Store) learnIdle(h *history.History, until history.Moment) {
	atRest := h.FirstMark(history.Idle)
	if watched := h.FirstMark(history.Watched); watched.Happened() {
		atRest = watched
	}
	for _, statement := range h.Statements {
		switch asked := statement.During == history.InQuestion; {
		case statement.Blocking:
			s.Polled = content.AppendNew(s.Polled, statement.ID)
		case asked && (!until.Happened() || atRest.Before(statement.Arrived)):
			s.Asked = content.AppendNew(s.Asked, statement.ID)
		case !asked && statement.Arrived.Before(until):
			s.Polled = content.AppendNew(s.Polled, statement.ID)
			if statement.Result.Rows > 0 {
				s.chores = content.AppendNew(s.chores, statement.ID)
			}
		}
	}
}

// ofTheOperation returns the statements of a clean run that its delivery set off.
func (m *Model) ofTheOperation(h *history.History) []history.Statement {
	var recovered []history.Moment
	for _, mark := range h.Marks {
		if mark.Kind == history.Recovered {
			recovered = append(recovered, mark.At)
		}
	}
	return slices.DeleteFunc(slices.Clone(h.Statements), func(s history.Statement) bool {
		switch {
		case time.Duration(s.Arrived.Skipped)*time.Second > m.Slept: // housekeeping, which skipping time set off
			return true
		case slices.Contains(m.Store.Polled, s.ID):
			return s.Result.Rows == 0 || slices.Contains(m.Store.chores, s.ID)
		case slices.Contains(m.Store.Asked, s.ID): // work in the background cannot be told from a question that it overlaps
			return m.Background || s.During == history.InQuestion
		case s.During == history.InRecover: // only a recover that does the work counts, and only its first run
			return !m.NeedsRecover || (len(recovered) > 1 && recovered[1].Before(s.Arrived))
		}
		return s.During == history.InQuestion && !m.Background
	})
}

// ofRecover returns what recover did after time had passed. On a worker that also runs jobs, it leaves out theirs.
// If recover is a command that makes statements itself, what the worker's roles do meanwhile comes by chance.
func (m *Model) ofRecover(h *history.History, clean []Point) []history.Statement {
	during := slices.DeleteFunc(slices.Clone(h.Statements), func(s history.Statement) bool {
		ofAJob := m.Background && !m.NeedsRecover && slices.ContainsFunc(clean, func(p Point) bool { return p.ID == s.ID })
		return s.During != history.InRecover || !h.FirstMark(history.Advanced).Before(s.Arrived) || slices.Contains(m.Store.Polled, s.ID) || ofAJob
	})
	if own := slices.DeleteFunc(slices.Clone(during), func(s history.Statement) bool { return s.Role != "" }); len(own) > 0 {
		return own
	}
	return during
}

// points numbers some statements of a run.
func (s *Store) points(h *history.History, statements []history.Statement) (points []Point) {
	slices.SortFunc(statements, func(a, b history.Statement) int { return a.Arrived.Seq - b.Arrived.Seq })
	seen, latest, forms := map[string]int{}, map[string]history.Statement{}, formsOf(statements)
	effects, after := slices.DeleteFunc(slices.Clone(h.Effects), func(e history.Effect) bool { return e.Own() }), 0
	slices.SortFunc(effects, func(a, b history.Effect) int { return a.At.Seq - b.At.Seq })
	lastCommit := map[string]history.Statement{} // by role
	for i, statement := range statements {
		if seen[statement.ID]++; seen[statement.ID] > sureRounds && waits(statement, latest[statement.ID]) {
			s.waiting++
			continue
		}
		latest[statement.ID] = statement
		for ; len(effects) > 0 && effects[0].At.Before(statement.Arrived); effects = effects[1:] {
			after = max(after, h.Request(effects[0].Request).Write)
		}
		p := Point{
			ID: statement.ID, Name: statement.Name, Occurrence: seen[statement.ID], During: statement.During, Deadlocks: statement.Deadlocks,
			Commits: statement.Result.Committed, Serializes: statement.Serializes(), Polled: slices.Contains(s.Polled, statement.ID),
			After: after, form: forms[statement.ID], role: statement.Role,
		}
		// A worker that is held before it has done anything only comes second. One that is held before the end
		// of a transaction which changed nothing has the same locks as before that transaction's last statement, or more.
		isFirst := i == 0 && statement.During == history.InDelivery && !slices.ContainsFunc(h.Requests, func(r history.Request) bool {
			return r.Arrived.Before(statement.Arrived)
		})
		p.Races = !isFirst && (!statement.Ends || p.Commits)
		if p.Polled { // a hold after it is one before the next statement, unless that is a poll too
			p.Races = i+1 < len(statements) && slices.Contains(s.Polled, statements[i+1].ID)
		}
		if p.Commits {
			last, has := lastCommit[statement.Role]
			p.Follows, lastCommit[statement.Role] = has && nothingBetween(h, last, statement, statements[0].Role), statement
		}
		points = append(points, p)
	}
	return points
}

// nothingBetween reports whether one role made no request and gave no reply between two of its statements. The front is the role
// that replies. Where that also works in the background, its replies come between them by chance, and so do effects of the target's own.
func nothingBetween(h *history.History, a, b history.Statement, front string) bool {
	between := func(at history.Moment) bool { return a.Arrived.Before(at) && at.Before(b.Answered) }
	sent := slices.ContainsFunc(h.Requests, func(r history.Request) bool { return r.Role == a.Role && (between(r.Arrived) || between(r.Answered)) })
	return len(h.Setting.Own) == 0 && !sent && (a.Role != front || (a.During == history.InDelivery && b.During == history.InDelivery))
}

// Notes says what is aimed at, and what is not.
func (s *Store) Notes() []string {
	var notes []string
	if len(s.Points)+s.unsteady > 0 {
		commits, skipped := 0, 0
		for _, p := range s.Points {
			if p.Commits {
				commits++
			}
			if !p.Races {
				skipped++
			}
		}
		note := fmt.Sprintf("Fault points in the database: %d statement(s), with %d commit(s). %d hold(s) are skipped, as they could not differ from another trial.",
			len(s.Points), commits, skipped)
		if s.waiting > 0 {
			note += fmt.Sprintf(" %d statement(s) are left out as rounds past the third of a loop that waits or varies in length.", s.waiting)
		}
		if s.unsteady > 0 {
			note += fmt.Sprintf(" %d came in only one of two equal clean runs, and are left out.", s.unsteady)
		}
		if s.unsteadyCommits {
			note += " A commit is among those, so no fault is tried at it. Its text may hold a name that is new each time."
		}
		if len(s.Polled) > 0 {
			note += fmt.Sprintf(" %d kind(s) of statement are polling, which counts only where it finds work.", len(s.Polled))
		}
		notes = append(notes, note)
	}
	return slices.Concat(notes, s.sparedNotes(), s.unfollowed)
}

// TriesEveryCommit reports whether no commit is left out or spared.
func (s *Store) TriesEveryCommit() bool {
	return !s.unsteadyCommits && s.waiting == 0 && !slices.ContainsFunc(s.Points, func(p Point) bool { return p.Spared })
}
