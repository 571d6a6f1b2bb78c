package gate

import (
	"slices"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/plan"
)

// run passes a statement with that ID, and reports whether its sender got the reply.
func (g *Gates) run(id string, result history.Result) bool {
	admission := peer.Admit(g, "a", history.Statement{ID: id, SQL: id}, nil)
	return admission != nil && admission.End(result)
}

func TestFaultTakesItsOccurrenceOfAStatementAndNoQuestion(t *testing.T) {
	g := armedWith(t, plan.Step{Fault: plan.Close, Statement: 1})
	g.statements = Statements{Points: []Point{{ID: "read", Occurrence: 2}}, Asked: []string{"read"}}
	done := g.Busy("a", history.InQuestion)
	answered := []bool{g.run("read", history.Result{}), g.run("read", history.Result{})}
	done()
	for _, id := range []string{"read", "write", "read", "read"} {
		answered = append(answered, g.run(id, history.Result{}))
	}
	if want := []bool{true, true, true, true, false, true}; !slices.Equal(answered, want) {
		t.Errorf("got %v, want %v", answered, want)
	}
	if h := g.record.Final(); len(h.Statements) != 4 || !h.Statement(3).Lost || !h.FirstMark(history.StoreFault).Happened() || g.Look().Statements != 0 {
		t.Errorf("the history is %+v, and the flow %+v", h, g.Look().Flow)
	}
}

func TestWaitingAndPollingDoNotFillTheHistory(t *testing.T) {
	g := armedWith(t)
	g.statements.Polled = []string{"fetch"}
	for range 2 * maxExchanges {
		g.run("fetch", history.Result{})
		g.run("wait", history.Result{Rows: 1})
	}
	g.run("fetch", history.Result{Rows: 1, Changed: true})
	if h := g.record.Final(); len(h.Statements) != maxRepeats+1 || h.Statement(maxRepeats+1).ID != "fetch" || g.record.Failed() {
		t.Errorf("got %d statements, and the marks %v", len(h.Statements), h.Marks)
	}
}

func TestFloodOfStatementsEndsTheTrial(t *testing.T) {
	g, passed := armedWith(t), 0
	for passed <= 2*maxExchanges && g.run("insert", history.Result{Rows: 1, Changed: true}) {
		passed++
	}
	if marks := g.record.Final().Marks; passed != maxExchanges+1 || len(marks) != 1 || !strings.Contains(marks[0].Text, "floods its database") {
		t.Errorf("%d statements passed, and the marks are %v", passed, marks)
	}
}

func TestFaultAfterAPollTakesOneThatFoundWork(t *testing.T) {
	g := armedWith(t, plan.Step{Fault: plan.Close, SQL: "fetch"})
	g.statements.Polled = []string{"fetch"}
	var answered []bool
	for _, rows := range []int{0, 0, 1, 1} {
		answered = append(answered, g.run("fetch", history.Result{Rows: rows}))
	}
	if want := []bool{true, true, false, true}; !slices.Equal(answered, want) || g.record.Final().Statement(1).Fault != "close" {
		t.Errorf("got %v, want %v; the history has %+v", answered, want, g.record.Final().Statements)
	}
}
