package peer

import "github.com/retrydrill/retrydrill/internal/history"

// ForRole returns the gates for a way in that only one of a worker's roles is told of. They record it as the sender.
func ForRole(role string, gates Gates) Gates { return roleGates{gates, role} }

type roleGates struct {
	Gates
	role string
}

func (g roleGates) Pass(worker string, x Exchange) bool {
	return g.Gates.Pass(worker, roleExchange{x, g.role})
}

func (g roleGates) Offer(worker string, mail history.Call, x Exchange) {
	g.Gates.Offer(worker, mail, roleExchange{x, g.role})
}

func (g roleGates) Admit(worker string, s history.Statement, left <-chan struct{}) Admission {
	s.Role = g.role
	return g.Gates.Admit(worker, s, left)
}

type roleExchange struct {
	Exchange
	role string
}

func (x roleExchange) Request() history.Request {
	r := x.Exchange.Request()
	r.Role = x.role
	return r
}
