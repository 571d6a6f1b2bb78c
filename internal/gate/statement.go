package gate

import (
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/plan"
)

// maxRepeats is how often a worker's statement is recorded though it changes nothing.
const maxRepeats = 20

// Statements is what the clean runs showed of the target's statements, by their IDs.
type Statements struct {
	// Points are those that a step's Statement counts, from 1.
	Points []Point
	// Polled lists those that idle workers make, and Asked those that the harness's own questions set off.
	Polled, Asked []string
}

// Point is the nth statement with an ID, counted from 1.
type Point struct {
	ID         string
	Occurrence int
	// InRecover is set if only the statements that recover makes are counted.
	InRecover bool
}

// statement is the passage of a statement.
type statement struct {
	passage
	history.Statement
	// polling is set for a statement that idle workers make, and undecided for such a one that a step may take if it finds work.
	polling, undecided bool
	// running is set while the server is at work on it.
	running bool
}

// enterStatement finds what is armed for a statement, and records it unless only its result can make it worth that.
func (p passage) enterStatement() peer.Passage {
	g, s := p.gates, &statement{passage: p, Statement: *p.exchange.Statement}
	g.mu.Lock()
	defer g.mu.Unlock()
	s.Worker, s.Role, s.During = p.exchange.Worker, p.exchange.Role, g.activityOf(p.exchange.Worker)
	switch {
	case g.record.Failed() || g.ctx.Err() != nil:
		return nil
	case s.During == history.InSetup || (s.During == history.InQuestion && slices.Contains(g.statements.Asked, s.ID)):
		return &uncounted{p}
	}
	s.polling = s.Blocking || slices.Contains(g.statements.Polled, s.ID)
	s.takeAmong(func(step plan.Step) bool { return !s.Blocking && (!s.polling || !step.FollowsStatement()) })
	s.undecided = s.polling && s.armed == nil && slices.ContainsFunc(g.armed, func(step *armed) bool { return !step.Spent && step.OnStatement() })
	s.Arrived = g.record.Now()
	if s.armed != nil || (!s.polling && g.repeats[s.series()] < maxRepeats) {
		s.record()
	}
	return s
}

// takeAmong finds the first of some armed steps that takes the statement. It needs the lock.
func (s *statement) takeAmong(among func(plan.Step) bool) {
	s.take(func(a *armed) bool { return among(a.Step) && s.reaches(a) })
	s.Fault, s.Hold, s.LongHold = string(s.step.Fault), string(s.step.Hold), s.step.Long
}

// reaches counts the statement for a step, from when that was armed, and reports whether it is the one that the step waits for.
func (s *statement) reaches(a *armed) bool {
	switch {
	case !a.OnStatement() || (a.Fault == plan.SerializationFailure && !s.Serializes()):
		return false
	case a.SQL != "":
		return strings.Contains(strings.ToLower(s.SQL), strings.ToLower(strings.Join(strings.Fields(a.SQL), " ")))
	}
	point := s.gates.statements.Points[a.Statement-1]
	if point.ID != s.ID || (point.InRecover && s.During != history.InRecover) {
		return false
	}
	a.alike++
	return a.alike >= point.Occurrence
}

func (s *statement) series() string { return s.Worker + " " + s.ID }

// record adds the statement to the history. It needs the lock.
func (s *statement) record() {
	g := s.gates
	// A worker that gets to a statement for the first time is getting on. One that repeats it may only be waiting.
	if g.repeats[s.series()]++; g.repeats[s.series()] == 1 && !s.polling && s.During != history.InQuestion {
		g.record.Progress()
	}
	g.secrets.Statement(&s.Statement)
	s.weigh(len(s.SQL)+len(strings.Join(s.Values, "")), func(h *history.History) int { return len(h.Statements) },
		"the target floods its database: a trial takes %d statements")
	g.record.Write(func(h *history.History, _ history.Moment) {
		s.N = len(h.Statements) + 1
		h.Statements = append(h.Statements, s.Statement)
	})
}

func (s *statement) At(gate plan.Gate) (goOn bool) {
	g := s.gates
	if goOn = !s.step.StopsAt(gate); !goOn {
		g.change(func() { g.flow.Open++ })
		defer g.change(func() { g.flow.Open-- })
		goOn = s.hold(history.Mark{Statement: s.N, Text: "held " + gateNames[gate] + " " + s.Name},
			func(h *history.History, now history.Moment) { h.Statement(s.N).Left = now })
	}
	s.setRunning(goOn && gate == plan.BeforeStatement)
	return goOn
}

// setRunning keeps the number of statements that the server is at work on. One that blocks until there is work is not.
func (s *statement) setRunning(running bool) {
	if s.Blocking || running == s.running {
		return
	}
	s.running = running
	count := &s.gates.flow.Statements
	if s.polling {
		count = &s.gates.flow.Polls
	}
	s.gates.change(func() {
		if running {
			*count++
		} else {
			*count--
		}
	})
}

// Effect implements peer.Passage. What a statement changes is counted by readings.
func (s *statement) Effect(history.Effect) int { return 0 }

func (s *statement) Withholds() bool { return s.undecided || s.step.FollowsStatement() }

func (s *statement) Answer(answer peer.Answer) {
	s.setRunning(false)
	s.recordResult(answer.Result)
	if s.step.Fault == plan.SerializationFailure {
		s.mark("fails with a serialization failure")
	}
}

func (s *statement) recordResult(result history.Result) {
	g := s.gates
	g.mu.Lock()
	defer g.mu.Unlock()
	if s.undecided && result.Rows > 0 {
		s.takeAmong(plan.Step.FollowsStatement)
	}
	telling := s.armed != nil || (result.Rows > 0 && (result.Changed || g.repeats[s.series()] < maxRepeats))
	if s.N == 0 && (telling || (result.Committed && !s.polling)) && (s.armed != nil || !g.record.Failed()) {
		s.record()
	}
	if s.N != 0 {
		g.secrets.Result(&result)
		g.record.Write(func(h *history.History, now history.Moment) {
			s.Answered, h.Statement(s.N).Answered, h.Statement(s.N).Result = now, now, result
		})
	}
}

func (s *statement) End(cut bool) {
	s.setRunning(false)
	if !cut {
		return
	}
	s.gates.record.Write(func(h *history.History, _ history.Moment) { h.Statement(s.N).Lost = true })
	if s.Answered.Happened() {
		s.mark("has run, and its reply is lost")
	} else {
		s.mark("is lost on its way to the database")
	}
}

func (s *statement) mark(text string) {
	s.gates.record.Add(history.Mark{Kind: history.StoreFault, Worker: s.Worker, Statement: s.N, Text: s.Name + " " + text})
	s.gates.record.Progress()
}
