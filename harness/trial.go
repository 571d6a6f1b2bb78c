// Package harness is what a scenario is written in: a Trial, its steps, and Gomega matchers for its Outcome.
// Get a Trial from scenarios.Suite.
//
// Every step returns when the trial has come to rest: the workers have finished, are held at a gate, or are
// seen to wait for one that is. A spec therefore needs no goroutines and no sleeps. A step that cannot be taken
// makes the rest do nothing, and the matchers then say why. If the steps miss their moment, Settle takes them again.
package harness

import (
	"time"

	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/trial"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// Trial is one run of a scenario, with fresh destinations and fresh target state. Use it from one goroutine.
type Trial trial.Trial

func (t *Trial) engine() *trial.Trial { return (*trial.Trial)(t) }
func (t *Trial) do(step plan.Step)    { t.engine().Do(step) }

// Operation is one authorised business action, with a generated id and parameters.
type Operation struct{ n int }

// step leaves out the number 1, which plans need not spell.
func (op Operation) step(s plan.Step) plan.Step {
	if op.n != 1 {
		s.Operation = op.n
	}
	return s
}

// Operation makes a new operation.
func (t *Trial) Operation() Operation { return Operation{t.engine().NextOperation(plan.Unrelated, 0)} }

// Likeness says what a further operation has in common with an earlier one.
type Likeness string

// The likenesses. The last two need tenants: true.
const (
	SameParams      = Likeness(plan.SameParams) // another id
	SameID          = Likeness(plan.SameID)     // another tenant, other parameters
	SameIDAndParams = Likeness(plan.SameBoth)   // another tenant
)

// OperationLike makes a new operation that must not be mistaken for an earlier one.
func (t *Trial) OperationLike(op Operation, likeness Likeness) Operation {
	return Operation{t.engine().NextOperation(plan.Likeness(likeness), op.n)}
}

// Advance moves the destinations' clocks and, as far as target.clock allows, the target's.
func (t *Trial) Advance(d time.Duration) { t.do(plan.Step{Advance: yamlfile.Duration(d)}) }

// Status runs the target's status action, whose claim is judged like any other.
func (t *Trial) Status(op Operation) { t.do(op.step(plan.Step{Do: plan.Status})) }

// Review is Status as an operator reads it: an unresolved operation must show its parameters, attempts and evidence.
func (t *Trial) Review(op Operation) { t.do(op.step(plan.Step{Do: plan.Review})) }

// Recover runs the target's recover action.
func (t *Trial) Recover() { t.do(plan.Step{Do: plan.Recover}) }

// Settle ends the faults, lets the target finish as a real caller would, and judges the trial. It is the last step.
func (t *Trial) Settle() Outcome { return Outcome(t.engine().Finish()) }
