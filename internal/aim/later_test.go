package aim

import (
	"testing"

	"github.com/retrydrill/retrydrill/internal/history"
)

func TestALaterWriteIsToldFromARepeatOfTheOperation(t *testing.T) {
	mail := func(text string) *history.Request {
		return &history.Request{Destination: "mail", Call: history.Call{Route: "POST /mail", Params: map[string]string{"text": text}}}
	}
	h := &history.History{Operations: []history.Operation{{ID: "order-abcdefgh"}}}
	h.Setting.Writes = []history.CleanWrite{{Destination: "mail", Route: "POST /mail", Params: map[string]string{"text": "Your receipt for ${DRILL_OP}, Monday 3"}}}
	reminder, repeat := LaterOf(h, mail("Please review order-abcdefgh, Tuesday 4")), LaterOf(h, mail("Your receipt for order-abcdefgh, Monday 4"))
	for _, c := range []struct {
		later Later
		sent  string
		want  bool
	}{
		{reminder, "Please review order-abcdefgh, Monday 10", true},
		{reminder, "Your receipt for order-abcdefgh, Tuesday 4", false},
		{repeat, "Your receipt for order-abcdefgh, Monday 4", false},
	} {
		if got := c.later.Is(h, mail(c.sent)); got != c.want {
			t.Errorf("%q: got %v", c.sent, got)
		}
	}
}
