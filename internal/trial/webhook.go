package trial

import (
	"context"
	"slices"
	"time"

	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/target"
)

// maxWebhooks ends the exchange with a target that answers every event with a write, which makes another event.
const maxWebhooks = 200

// letter is an event that a destination owes the target. Its flags belong under the trial's lock.
type letter struct {
	event              fake.Event
	effect             int
	sent, acknowledged bool
}

// sendNext sends the next event that has never been sent, if it is time to, and reports whether it did.
//
// A webhook may take minutes, so none is sent early where it would settle an unknown outcome for the target
// before its own retries have shown what they do.
func (t *Trial) sendNext() bool {
	next := view(t, func() *letter {
		i := slices.IndexFunc(t.letters, func(l *letter) bool { return !l.sent })
		if i < 0 || t.withheld {
			return nil
		}
		lost := slices.ContainsFunc(t.history.Requests, func(r history.Request) bool { return r.Lost })
		for _, d := range t.history.Deliveries {
			state := t.history.LastClaim(d.Operation).State
			if state != history.Confirmed && (!t.accepted(d.Operation) || (lost && time.Since(t.stirred) < time.Duration(t.config.Timeouts.Watch))) {
				return nil
			}
		}
		return t.letters[i]
	})
	return next != nil && t.post(next, next.event, t.spare(nil))
}

func (t *Trial) sendWebhooks(how plan.Sending) {
	if how == plan.Withhold {
		t.withheld = true
		return
	}
	letters := view(t, func() []*letter {
		return slices.DeleteFunc(slices.Clone(t.letters), func(l *letter) bool {
			return l.acknowledged && how != plan.Again && how != plan.Rewrapped
		})
	})
	if how == plan.Reversed {
		slices.Reverse(letters)
	}
	reached := t.lastReached
	for _, l := range letters {
		if !t.going() || t.lastReached != reached { // the handler is held, and the next step is about that
			break
		}
		event, first := l.event, t.spare(nil)
		if how == plan.Rewrapped {
			event = event.Rewrapped()
		}
		if how == plan.Twice {
			second := t.spare(first)
			t.ready(first)
			t.ready(second)
			t.post(l, event, second)
		}
		t.post(l, event, first)
		t.drain(false)
	}
	t.rest(false)
}

// post starts to send an event, and reports whether it did.
func (t *Trial) post(l *letter, event fake.Event, m *member) bool {
	if !t.ready(m) {
		return false
	}
	n := -1
	t.locked(func() {
		if l.sent = true; len(t.history.Webhooks) < maxWebhooks {
			n = len(t.history.Webhooks)
			t.history.Webhooks = append(t.history.Webhooks,
				history.Webhook{Event: event.ID, Type: event.Type, Effect: l.effect, Worker: m.Name, Sent: t.moment()})
		}
	})
	if n < 0 {
		return false
	}
	header, body := event.Sign(t.now())
	t.launch(&call{member: m, what: "webhook"},
		func(ctx context.Context) target.Reply { return m.Post(ctx, header, body) },
		func(reply target.Reply) {
			t.history.Webhooks[n].Ended, t.history.Webhooks[n].Status = t.moment(), reply.Status
			l.acknowledged, t.stirred = l.acknowledged || reply.Status/100 == 2, time.Now()
		})
	return true
}
