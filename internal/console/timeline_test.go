package console

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

func TestStoryTellsEventsInTheirOrder(t *testing.T) {
	at := func(seq int) history.Moment { return history.Moment{Seq: seq} }
	pay, ok := history.Call{Class: history.Write, Route: "POST /pay"}, history.Response{Status: 200}
	h := &history.History{
		Requests: []history.Request{
			{N: 1, Worker: "a", Call: history.Call{Class: history.Plain, Route: "POST /token"}, Arrived: at(1), Answered: at(2), Outcome: history.Unchanged, Response: ok},
			{N: 2, Worker: "a", Call: pay, Arrived: at(3), Answered: at(10), Outcome: history.Committed, Lost: true, Fault: "toxic"},
			{N: 3, Worker: "b", Call: pay, Arrived: at(5), Answered: at(8), Outcome: history.Committed, Response: ok},
		},
		Effects: []history.Effect{
			{Kind: "payment", ID: "p1", Request: 3, At: at(6)}, {Kind: "payment", ID: "p2", Request: 3, At: at(7)}, {Kind: "payment", ID: "p3", Request: 2, At: at(9)},
		},
		Marks: []history.Mark{
			{Kind: history.Held, Text: "held before its commit", At: at(4)},
			{Kind: history.CutShort, Worker: "a", Text: "the outage ended after 10 attempts", At: at(11)},
			{Kind: "of-a-later-version", At: at(12)},
		},
		Claims: []history.Claim{{Operation: 1, Failed: true, How: "exit 2", At: at(13)}},
	}
	trial := result.Trial{Scenario: "s", Write: "write 2 of 2: POST /pay", Notes: []string{"It was tried again."}, History: h}
	NewWithT(t).Expect(Story(trial)).To(Equal(`NOTE s: It was tried again.
What happened (aimed at write 2 of 2: POST /pay):
  a sends POST /token: answered, 200
  a sends POST /pay
  held before its commit
  b sends POST /pay: committed, 200
  the destination commits the payment p1
  the destination commits the payment p2
  the destination commits the payment p3
  a's POST /pay ends: committed, no response (toxic)
  a: cut short: the outage ended after 10 attempts
  of a later version
  the status of operation 1 cannot be read (exit 2)
`))
}
