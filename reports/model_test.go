package reports

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/internal/history"
)

func TestPageGivesTheModelALane(t *testing.T) {
	s := newScript().deliver("a")
	s.Requests = append(s.Requests, history.Request{
		N: 1, Worker: "a", Destination: history.Model, Arrived: s.tick(), Answered: s.tick(), Outcome: history.Unchanged,
		Call:     history.Call{Class: history.ModelTurn, Route: "POST /v1/messages", Turn: &history.Turn{N: 1, Operation: 1}},
		Response: history.Response{Status: 200, Calls: []history.ToolCall{{ID: "toolu_1", Tool: "<b>pay</b>"}}},
	})
	s.attempt("key-one", history.Committed).reply(history.Confirmed)
	b := open(t, written(t, reportOf(s.trial("model-failure", "error"))))
	b.visit("#trial=model-failure/error")
	b.texts(".trial[open] .lanes > span").Should(HaveExactElements("worker a", "network", "scripted model", "destination shop"))
	b.texts(".trial[open] .track").Should(ContainElements(HaveSuffix("Turn 1 POST /v1/messages"), HaveSuffix("200, calls <b>pay</b> toolu_1")))
}
