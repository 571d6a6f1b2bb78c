package plan

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var workerName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,31}$`)

// Order checks steps one after another, each against those before it. Its zero value is ready for the first.
type Order struct {
	holds, added       int
	delivered, awaited bool
	workers            map[string]bool
}

// Admit takes the next step, or says why it makes no sense there.
func (o *Order) Admit(s Step) error { return o.admit(s, false) }

// Holds returns how many holds have been admitted.
func (o *Order) Holds() int { return o.holds }

func (o *Order) admit(s Step, nested bool) error {
	if err := o.check(s, nested); err != nil {
		return s.Errorf("%w", err)
	}
	switch {
	case s.Hold != "":
		o.holds++
	case s.Add != "":
		o.added++
	case s.Await != 0:
		o.awaited = true
	case s.starts():
		if o.workers == nil {
			o.workers = map[string]bool{}
		}
		o.workers[s.Worker()] = true
		o.delivered = o.delivered || (!nested && s.Start == "")
	}
	if s.With != nil {
		return o.admit(*s.With, false)
	}
	for _, next := range s.Then {
		if err := o.admit(next, true); err != nil {
			return err
		}
	}
	return nil
}

func (o *Order) check(s Step, nested bool) error {
	switch verbs, hold := s.verbs(), s.Await+s.Release+s.Drop; {
	case len(verbs) == 0:
		return errors.New("the step does nothing; start it with fault, toxic, hold, await, release, drop, add, start, deliver, retry, " +
			"kill, terminate, pause, resume, advance, webhooks or do")
	case len(verbs) > 1:
		return fmt.Errorf("the step has both %s; make it one step each", strings.Join(verbs, " and "))
	case hold < 0 || hold > o.holds:
		return fmt.Errorf("there is no hold %d; %d come before this step", hold, o.holds)
	case s.Operation < 0 || s.Operation > o.added+1:
		return fmt.Errorf("there is no operation %d; make it with an add step", s.Operation)
	case s.Statement < 0:
		return errors.New("statements count from 1")
	case s.Write < 0 || s.Advance < 0:
		return errors.New("writes count from 1, and time only moves forward")
	case nested && (s.Hold != "" || s.Add != ""):
		return errors.New("a hold or an add cannot stand under then; put it before this hold")
	case s.Changed && s.Deliver == "":
		return errors.New("changed belongs to a deliver step")
	case s.Changed && !o.delivered:
		return errors.New("changed needs an earlier delivery with the original parameters")
	}
	return cmp.Or(s.checkTurn(), s.checkStatement(), s.checkDetails(), s.checkService(), s.checkCaller(nested), o.checkWorker(s, nested))
}

// checkDetails refuses what only another kind of step can have.
func (s Step) checkDetails() error {
	switch narrowed := s.Write != 0 || s.Route != "" || s.Lookups; {
	case s.Fault.StopsConnections() && (narrowed || s.Throughout || s.Optional):
		return fmt.Errorf("%s stops every connection until the delivery ends, and takes no further detail", s.Fault)
	case !s.Selects() && narrowed:
		return errors.New("write, route and lookups belong to a fault or a hold")
	case !s.Selects() && s.Optional:
		return errors.New("optional belongs to a fault or a hold")
	case s.Required && (!s.Selects() || s.Optional):
		return errors.New("required belongs to a fault or a hold that is not optional")
	case s.Lookups && (s.Write != 0 || (s.NeedsCommit() && s.Hold != BeforeKey)):
		return errors.New("look-ups have no write number, and can only be lost, refused, throttled or held at before-key")
	case s.Throughout && (!s.Selects() || s.Hold != "" || s.Fault.IsLate()):
		return errors.New("throughout belongs to a fault, and not to a late request")
	case s.Then != nil && s.Hold == "":
		return errors.New("then belongs to a hold")
	case s.Long && s.Hold == "":
		return errors.New("long belongs to a hold")
	}
	return nil
}

// checkStatement refuses what does not go together with a statement, or without one.
func (s Step) checkStatement() error {
	needsOne := s.Hold == BeforeStatement || s.Hold == AfterStatement || s.Fault == SerializationFailure
	switch {
	case !s.OnStatement() && needsOne:
		return fmt.Errorf("%s%s needs a statement; give its number as statement, or a part of its text as sql", s.Hold, s.Fault)
	case !s.OnStatement():
	case !needsOne && s.Fault != Reset && s.Fault != Close && s.Fault != LoseRequest:
		return errors.New("a statement takes the holds before-statement and after-statement, " +
			"and the faults reset, close, lose-request and serialization-failure")
	case s.Write != 0 || s.Route != "" || s.Lookups || s.Throughout || (s.Statement != 0 && s.SQL != ""):
		return errors.New("statement and sql each select one statement, and go with no write, route, lookups or throughout")
	case s.SQL != "" && strings.TrimSpace(s.SQL) == "":
		return errors.New("sql needs a part of a statement's text")
	}
	return nil
}

// checkTurn refuses what does not go together with a turn of the model, or without one.
func (s Step) checkTurn() error {
	d, _ := Declaration(s.Fault)
	needsOne := s.Hold == BeforeAnswer || d.OnTurn
	general := []Fault{Reset, Close, CutBody, Hang, LoseRequest, Error, BadGateway, Unavailable, Throttle}
	switch {
	case s.Turn < 0:
		return errors.New("turns count from 1")
	case s.Turn == 0 && needsOne:
		return fmt.Errorf("%s%s needs a turn of the model; give its number as turn", s.Hold, s.Fault)
	case s.Turn == 0:
	case !needsOne && s.Toxic == nil && !slices.Contains(general, s.Fault):
		var names []string
		for _, f := range Faults() {
			if d, _ := Declaration(f); d.OnTurn || slices.Contains(general, f) {
				names = append(names, string(f))
			}
		}
		return errors.New("a turn takes the hold before-answer, a toxic, and the faults " + strings.Join(names, ", "))
	case s.Write != 0 || s.Route != "" || s.Lookups || s.OnStatement():
		return errors.New("turn goes with no write, route, lookups, statement or sql")
	}
	return nil
}

// OnStatement reports whether the step waits for a statement rather than a request.
func (s Step) OnStatement() bool { return s.Statement != 0 || s.SQL != "" }

// FollowsStatement reports whether a step on a statement lets that run first.
func (s Step) FollowsStatement() bool {
	return s.Hold == AfterStatement || s.Fault == Reset || s.Fault == Close
}

func (o *Order) checkWorker(s Step, nested bool) error {
	switch worker := s.Worker(); {
	case worker == "":
	case !workerName.MatchString(worker):
		return fmt.Errorf("%q is not a worker's name; use letters, digits, - and _", worker)
	case worker == Sender || worker == Other:
		if !nested && !o.awaited {
			return fmt.Errorf("%q has a meaning only under a hold's then, or after an await; name the worker", worker)
		}
	case !s.starts() && !nested && !o.workers[worker]:
		return fmt.Errorf("worker %q has had no delivery before this step", worker)
	}
	return nil
}

// Selects reports whether the step waits for a request: it is a fault, a toxic or a hold.
func (s Step) Selects() bool {
	return (s.Fault != "" && !s.Fault.StopsConnections()) || s.Toxic != nil || s.Hold != ""
}

// NeedsCommit reports whether the step can only happen to a write.
func (s Step) NeedsCommit() bool { return s.Hold != "" || s.Fault.NeedsCommit() }

// Worker returns the worker that the step names, if any.
func (s Step) Worker() string {
	return cmp.Or(s.Start, s.Deliver, s.Retry, s.Kill, s.Terminate, s.Pause, s.Resume)
}

func (s Step) starts() bool { return s.Start != "" || s.Deliver != "" || s.Retry != "" }

// Errorf returns an error about the step, with its line if it came from a file.
func (s Step) Errorf(format string, args ...any) error {
	if s.Line == 0 {
		return fmt.Errorf(format, args...)
	}
	return fmt.Errorf("line %d: %w", s.Line, fmt.Errorf(format, args...))
}

func (s Step) verbs() []string {
	var verbs []string
	for _, verb := range []struct {
		name string
		set  bool
	}{
		{"fault", s.Fault != ""}, {"hold", s.Hold != ""}, {"await", s.Await != 0}, {"release", s.Release != 0},
		{"drop", s.Drop != 0}, {"add", s.Add != ""}, {"deliver", s.Deliver != ""}, {"retry", s.Retry != ""},
		{"kill", s.Kill != ""}, {"terminate", s.Terminate != ""}, {"pause", s.Pause != ""}, {"resume", s.Resume != ""},
		{"toxic", s.Toxic != nil}, {"start", s.Start != ""}, {"advance", s.Advance != 0}, {"webhooks", s.Webhooks != ""}, {"do", s.Do != ""},
	} {
		if verb.set {
			verbs = append(verbs, verb.name)
		}
	}
	return verbs
}

// Walk yields every step of the plan, those under a then too.
func (p *Plan) Walk(yield func(Step) bool) {
	for _, step := range p.Steps {
		for _, s := range append([]Step{step}, step.Then...) {
			if !yield(s) {
				return
			}
		}
	}
}
