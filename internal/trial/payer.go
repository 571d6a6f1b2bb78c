package trial

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/target"
)

// purchase is what the payer pays for once: an operation, or its revision.
type purchase struct {
	operation int
	revision  bool
}

// payer is the customer, who pays for what a reply has shown.
type payer struct {
	record *history.Recorder
	shops  []peer.Payable
	paid   []purchase
}

// seenByCustomer returns the text of a reply in which a customer could find something to pay.
func seenByCustomer(reply target.Reply) string {
	if reply.Ending == target.Died {
		return ""
	}
	return reply.Output + "\n" + reply.Location()
}

// offerIn returns the id of the last thing in a reply that the payer could pay, if there is one.
func (p *payer) offerIn(reply target.Reply) string {
	for _, shop := range p.shops {
		if id := shop.Offer(seenByCustomer(reply)); id != "" {
			return id
		}
	}
	return ""
}

// pay enters the payer's act as a request of its own, and reports whether there was anything to pay.
// What is paid in preparation is not the target's doing, so its effects are free.
func (p *payer) pay(due purchase, offer string, preparing bool) bool {
	paid := slices.ContainsFunc(p.shops, func(shop peer.Payable) bool {
		return shop.Pay(offer, func(r history.Request, effects []history.Effect) (numbers []int) {
			p.record.Write(func(h *history.History, now history.Moment) {
				r.N, r.Worker, r.PaysFor, r.Arrived = len(h.Requests)+1, history.PayerWorker, due.operation, now
				h.Requests = append(h.Requests, r)
			})
			for _, e := range effects {
				p.record.Write(func(h *history.History, now history.Moment) {
					e.N, e.Request, e.At, e.Free = len(h.Effects)+1, r.N, now, e.Free || preparing
					h.Effects, numbers = append(h.Effects, e), append(numbers, e.N)
				})
			}
			p.record.Write(func(h *history.History, now history.Moment) { h.Request(r.N).Answered = now })
			return numbers
		})
	})
	if paid {
		p.paid = append(p.paid, due)
		p.record.Progress()
	}
	return paid
}

// payNext pays for one operation that is not paid for yet, and reports whether it did. The last offer goes first.
func (d *driver) payNext() bool {
	claims := history.Ask(d.record, func(h *history.History) []history.Claim {
		return slices.DeleteFunc(slices.Clone(h.Claims), func(c history.Claim) bool { return c.Offer == "" })
	})
	for _, c := range slices.Backward(claims) {
		due := purchase{operation: c.Operation, revision: d.revised(c.Operation)}
		// The payer pays for the operation as it is authorised now.
		forOtherParams := !c.IsStatus() && due.revision != d.shows(func(h *history.History) bool { return h.Changed(c) })
		if slices.Contains(d.payer.paid, due) || forOtherParams || d.payer.offerIn(target.Reply{Output: c.Offer}) == "" {
			continue
		}
		if !d.down() {
			d.status(c.Operation, beforePaying)
		}
		if d.going() && d.payer.pay(due, c.Offer, false) {
			return true
		}
	}
	return false
}

// awaitsNews reports whether an operation is paid for, and the events of that are withheld. The harness then asks for
// no status of its own accord: that may be a success page, which would do the work that the story leaves to the webhook.
func (d *driver) awaitsNews(n int) bool {
	return d.surroundings.webhooksWithheld && len(d.events(sent)) > 0 && d.shows(func(h *history.History) bool { return h.Paid(n) })
}

// markReturn marks a reading of a paid operation's status during which its worker sent a write. That is no retry of the target's own.
func markReturn(h *history.History, n int, w *worker, began history.Moment) {
	if h.Paid(n) && sentSince(h, w, history.Write, began) {
		h.Marks = append(h.Marks, history.Mark{Kind: history.Returned, At: began, Worker: w.Name, Text: "the payer has returned, and asks for the status"})
	}
}

func sentSince(h *history.History, w *worker, class history.Class, since history.Moment) bool {
	return slices.ContainsFunc(h.Requests, func(r history.Request) bool {
		return r.Class == class && r.Worker == w.Name && since.Before(r.Arrived)
	})
}
