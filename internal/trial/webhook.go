package trial

import (
	"context"
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/target"
)

// maxWebhooks ends the exchange with a target that answers every event with a write, which makes another event.
const maxWebhooks = 200

// events returns what the peers have for the target, but for those events that have a sending that matches.
func (d *driver) events(except func(history.Webhook) bool) (events []peer.Event) {
	if d.config.Target.Webhook.Path == "" {
		return nil
	}
	for _, p := range peersAs[peer.Notifier](d) {
		events = append(events, p.Events()...)
	}
	sendings := history.Ask(d.record, func(h *history.History) []history.Webhook { return slices.Clone(h.Webhooks) })
	if len(sendings) >= maxWebhooks {
		return nil
	}
	return slices.DeleteFunc(events, func(e peer.Event) bool {
		return slices.ContainsFunc(sendings, func(w history.Webhook) bool {
			return w.Event == e.ID && w.Type == e.Type && w.Effect == e.Effect && except(w)
		})
	})
}

func sent(history.Webhook) bool           { return true }
func acknowledged(w history.Webhook) bool { return w.Status/100 == 2 }
func none(history.Webhook) bool           { return false }

// sendNext sends the next event that has never been sent, if it is time to, and reports whether it did.
//
// A webhook may take minutes, so none is sent early where it would settle an unknown outcome for the target
// before its own retries have shown what they do.
func (d *driver) sendNext() bool {
	unsent := d.events(sent)
	if len(unsent) == 0 || d.surroundings.webhooksWithheld {
		return false
	}
	retrying := !d.limits.Watched(d.watch.quiet()) && d.shows(func(h *history.History) bool {
		return slices.ContainsFunc(h.Requests, func(r history.Request) bool { return r.Lost })
	})
	early := slices.ContainsFunc(d.delivered(), func(n int) bool { return !d.confirmed(n) && (!d.accepted(n) || retrying) })
	return !early && d.post(unsent[0], d.respondent())
}

// toSend returns the events for one way of sending, in the order in which they go.
func (d *driver) toSend(how plan.Sending) []peer.Event {
	if how == plan.Again || how == plan.Rewrapped {
		return d.events(none)
	}
	events := d.events(acknowledged)
	if how == plan.Reversed {
		slices.Reverse(events)
	}
	return events
}

// noteFewEvents says so if a step cannot do what its name promises.
func (d *driver) noteFewEvents(how plan.Sending) {
	switch events := d.toSend(how); {
	case how == plan.Withhold:
	case len(events) == 0:
		d.record.Mark(history.CutShort, "", "There was no event to send (%s).", how)
	case len(events) == 1 && how == plan.Reversed:
		d.record.Mark(history.CutShort, "", "There was only one event, so none came out of order.")
	}
}

func (d *driver) sendWebhooks(how plan.Sending) {
	if how == plan.Withhold {
		d.surroundings.webhooksWithheld = true
		return
	}
	seen := d.holds.seen
	for _, event := range d.toSend(how) {
		if !d.going() || d.holds.seen != seen { // the handler is held, and the next step is about that
			break
		}
		if how == plan.Rewrapped && event.Rewrapped != nil {
			event = *event.Rewrapped
		}
		first := d.spare(nil)
		if how == plan.Twice {
			second := d.spare(first)
			d.ready(first)
			d.post(event, second)
		}
		d.post(event, first)
		d.drain(false)
		if how == plan.Reversed && d.holds.seen == seen {
			d.readUnconfirmed()
		}
	}
	d.follow(false)
}

// readUnconfirmed records how far each operation has come, so that it shows if an older event takes one back.
func (d *driver) readUnconfirmed() {
	for _, n := range d.delivered() {
		if !d.confirmed(n) {
			d.status(n, poll)
		}
	}
}

// post starts to send an event, and reports whether it did.
func (d *driver) post(event peer.Event, w *worker) bool {
	d.ready(w)
	if !d.going() {
		return false
	}
	var index int
	d.record.Write(func(h *history.History, now history.Moment) {
		index = len(h.Webhooks)
		h.Webhooks = append(h.Webhooks, history.Webhook{Event: event.ID, Type: event.Type, Effect: event.Effect, Worker: w.Name, Sent: now})
	})
	header, body := event.Sign(d.clock.now())
	return d.launch(&call{
		worker: w, what: "webhook", activity: history.InWebhook, progress: true,
		perform: func(ctx context.Context) target.Reply { return w.Post(ctx, header, body) },
		enter: func(h *history.History, now history.Moment, reply target.Reply) {
			h.Webhooks[index].Ended, h.Webhooks[index].Status = now, reply.Status
		},
	})
}
