package diagnose

import (
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/fake/faketest"
	"github.com/retrydrill/retrydrill/internal/history"
)

func TestTheAdviceOnAMissingRouteGivesOne(t *testing.T) {
	const own = "{name: payment, routes: [{create: POST /pay, effect: payment}, "
	for _, c := range []struct {
		destination, endpoint, body, target string
		// before and after make a contract of the advice.
		heading, before, after string
	}{
		{"slack", "POST /api/pins.add", "", "", "To add it: destination: ", "", ""},
		{"sqs-fifo", "POST /", "{}", "AmazonSQS.PurgeQueue", "To add it: destination: ", "", ""},
		{"sqs-fifo", "POST /", "Action=PurgeQueue", "", "To add it: destination: ", "", ""},
		{own + "]}", "POST /refund", "", "", "Add it to the routes of your contract: ", own, "]}"},
	} {
		g := faketest.New(t, c.destination)
		stray := history.Request{Destination: g.Contract.Name(), Call: g.Do(c.endpoint, c.body, "X-Amz-Target", c.target).Call()}
		note := Strays(&history.History{Setting: history.Setting{Contracts: []history.Contract{g.Contract.Facts()}}, Requests: []history.Request{stray}})[0]
		_, advice, found := strings.Cut(note, c.heading)
		if !found {
			t.Fatalf("the note lacks %q: %s", c.heading, note)
		}
		advice, _, _ = strings.Cut(strings.Replace(advice, "...", "thing", 1), ". If it makes")
		g = faketest.New(t, c.before+advice+c.after)
		g.Do(c.endpoint, c.body, "X-Amz-Target", c.target).Is(history.Committed, 201)
		if c.destination == "sqs-fifo" {
			faketest.Equal(t, "another action's route", g.Do("POST /", "Action=ListQueues").Call().Route, "ListQueues")
		}
	}
}
