package trial

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// Admit says why a step cannot be taken with this target, if it cannot.
func (r *Run) Admit(s plan.Step) error {
	switch t := &r.Config.Target; {
	case s.Turn != 0:
		return r.admitTurn(s)
	case len(r.Config.Destinations()) == 0 && !s.OnStatement() && (s.Selects() || s.Fault != ""):
		return s.Errorf("the step is aimed at a destination, and destination is none; to aim it at the database, give statement (from 1) or sql")
	case s.Write > len(r.Known.Writes):
		return s.Errorf("there is no write %d; the clean run made %d", s.Write, len(r.Known.Writes))
	case s.Webhooks != "" && t.Webhook.Path == "":
		return s.Errorf("sending webhooks needs target.webhook in the config")
	case (s.Do == plan.Status || s.Do == plan.Review) && t.Status == nil:
		return s.Errorf("%s needs target.status in the config", s.Do)
	case s.Do == plan.Recover && t.Recover == nil:
		return s.Errorf("recover needs target.recover in the config")
	case (s.OnStatement() || s.Do == plan.ReadOnlyStore) && r.NoStatements() != "":
		return s.Errorf("%s", r.NoStatements())
	case s.Statement > len(r.Known.Store.Points):
		return s.Errorf("there is no statement %d; the clean run made %d", s.Statement, len(r.Known.Store.Points))
	case s.Statement > 0 && r.Known.Store.Points[s.Statement-1].Polled && !s.FollowsStatement():
		return s.Errorf("statement %d is a poll, which is known to find work only once it has run; use after-statement, close or reset", s.Statement)
	case (s.Do == plan.CutStore || s.Do == plan.RestoreStore) && len(t.Stores()) == 0:
		return s.Errorf("%s needs %s in the config", s.Do, config.Declared().Stores().Switches())
	case (s.Add == plan.SameID || s.Add == plan.SameBoth) && !t.Tenants:
		return s.Errorf("one id under two tenants needs tenants: true in the config")
	case s.Changed && t.ParamsOnlyInPrepare():
		return s.Errorf("changed parameters would not reach the target: only target.prepare carries them, and it runs once")
	case r.admitOnReal(s) != nil:
		return r.admitOnReal(s)
	case r.admitDeclared(s) != nil:
		return r.admitDeclared(s)
	case s.Route != "":
		return r.admitRoute(s)
	}
	return cmp.Or(r.admitCaller(s), r.admitService(s))
}

// admitDeclared refuses a peer's own fault where no request of the clean run that the step selects could be given it.
func (r *Run) admitDeclared(s plan.Step) error {
	declared, isDeclared := plan.Declaration(s.Fault)
	if !isDeclared || slices.ContainsFunc(r.Known.Clean.Requests, func(request history.Request) bool {
		turn, fits := declared.Fits(r.Known.Clean, &request)
		return fits && turn == s.Turn && (s.Write == 0 || s.Write == request.Write) && (s.Route == "" || s.Route == request.Route)
	}) {
		return nil
	}
	return s.Errorf("%s needs %s, and the step selects none in the clean run", s.Fault, declared.Needs)
}

func (r *Run) admitRoute(s plan.Step) error {
	routes := append(r.Config.Routes(), r.realRoutes()...)
	var names []string
	for _, route := range routes {
		names = append(names, route.Name)
	}
	switch {
	case !slices.Contains(names, s.Route):
		return s.Errorf("no destination has the route %q; did you mean %q?", s.Route, yamlfile.Nearest(s.Route, names))
	case s.NeedsCommit() && !slices.Contains(routes, fake.RouteInfo{Name: s.Route, Class: history.Write}):
		return s.Errorf("%s makes no effect, so a request to it can only be lost, refused, throttled or slowed", s.Route)
	}
	return nil
}

func (r *Run) admitTurn(s plan.Step) error {
	switch m := r.Config.Model; {
	case m == nil:
		return s.Errorf("a turn needs model.turns in the config")
	case s.Turn > len(m.Turns):
		return s.Errorf("there is no turn %d; the model's script has %d", s.Turn, len(m.Turns))
	}
	return r.admitDeclared(s)
}

// NoStatements says why the target's statements cannot be seen, if they cannot.
func (r *Run) NoStatements() string {
	if len(r.Config.Target.Stores()) == 0 {
		stores := config.Declared().Stores()
		return fmt.Sprintf("The harness does not hold the target's database. For one on %s, add %s.", stores.Titles(), stores.Switches())
	}
	return r.target.Unreadable()
}
