package harness

import (
	"maps"

	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/console"
	"github.com/retrydrill/retrydrill/internal/result"
	"github.com/retrydrill/retrydrill/internal/trial"
)

// Outcome is a judged trial, for the matchers. Its methods tell what happened, with secrets redacted.
type Outcome trial.Outcome

func (o Outcome) result() result.Trial { return trial.Outcome(o).Result() }

// String tells the trial's story.
func (o Outcome) String() string { return console.Story(o.result()) }

// GomegaString keeps Gomega from printing the whole history.
func (o Outcome) GomegaString() string { return o.String() }

// Values are what was generated for an operation: DRILL_OP, DRILL_TENANT, DRILL_AMOUNT and so on.
type Values struct {
	ID, Tenant               string
	Amount                   int
	Text, Name, Email, Phone string
}

// Values returns an operation's values. They are known for good only now: a trial that is tried again gets new ones.
func (o Outcome) Values(op Operation) Values {
	generated := o.result().History.Operation(op.n)
	p := generated.Params
	return Values{ID: generated.ID, Tenant: generated.Tenant, Amount: p.Amount, Text: p.Text, Name: p.Name, Email: p.Email, Phone: p.Phone}
}

// Claim is what the target said of an operation.
type Claim struct {
	Worker string
	// Status is set if the status action said it, rather than the reply to a delivery.
	Status bool
	// State is confirmed, failed, pending, unknown, rejected or absent.
	State, Receipt string
	// Text is the target's JSON object or, without one, the end of its output.
	Text string
}

// Claims returns the target's claims about an operation, in order.
func (o Outcome) Claims(op Operation) (claims []Claim) {
	for _, c := range o.result().History.Claims {
		if c.Operation == op.n {
			claims = append(claims, Claim{Worker: c.Worker, Status: c.IsStatus(), State: string(c.State), Receipt: c.Receipt, Text: c.Text})
		}
	}
	return claims
}

// Attempt is a request that tried to make an effect.
type Attempt struct {
	Worker, Route, Key string
	// Params are its parameters, under dotted names.
	Params map[string]string
	// Outcome is what the destination did with it, as report.json spells that: committed, replayed, declined and so on.
	Outcome string
	// Lost is set if the sender did not get the whole response.
	Lost bool
}

// Attempts returns the attempts at an operation's writes, in the order in which they arrived.
func (o Outcome) Attempts(op Operation) (attempts []Attempt) {
	for _, r := range attribute.AttemptsOf(o.result().History, op.n) {
		attempts = append(attempts, Attempt{
			Worker: r.Worker, Route: r.Route, Key: r.Key, Params: maps.Clone(r.Params), Outcome: string(r.Outcome), Lost: r.Lost,
		})
	}
	return attempts
}
