package smtp

import (
	"context"
	"fmt"

	"github.com/emersion/go-smtp"

	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/wire"
)

// exchange is one mail, or one recipient that is to be refused. It implements peer.Served.
type exchange struct {
	peer    *Peer
	stream  *wire.Stream
	request history.Request
	// whole is what is known of the mail, if the exchange is one recipient of it.
	whole      *history.Call
	recipients []string
	messageID  string
	key        key
	// invalid is the refusal of a mail that cannot be taken.
	invalid *smtp.SMTPError

	outcome history.Outcome
	reply   *smtp.SMTPError
	// replies takes one reply to the session.
	replies chan *smtp.SMTPError
	// cut is set once the harness has ended the sender's connection.
	cut bool
}

func (s *session) newExchange(call history.Call) *exchange {
	return &exchange{
		peer: s.peer, stream: s.stream, replies: make(chan *smtp.SMTPError, 1),
		request: history.Request{Destination: fake.SMTP, Call: call, Reused: s.reused, Source: s.source},
	}
}

func (x *exchange) Exchange() peer.Exchange {
	return peer.Exchange{Request: &x.request, PartOf: x.whole, Takes: x.takes, Left: x.stream.Left().Done(), Cut: x.Cut}
}

func (x *exchange) Begin() bool {
	if x.invalid != nil {
		x.outcome, x.reply = history.Invalid, x.invalid
	}
	return x.invalid == nil
}

func (x *exchange) Commit(fault plan.Fault, record func(history.Effect) int) {
	if x.key.value == "" {
		x.take(fault, record)
		return
	}
	x.outcome, x.reply = x.peer.keys.once(x.key, x.peer.options.Elapsed(), func() (history.Outcome, *smtp.SMTPError) {
		x.take(fault, record)
		return x.outcome, x.reply
	})
}

func (x *exchange) take(fault plan.Fault, record func(history.Effect) int) {
	switch fault {
	case plan.Decline, plan.DeclineLater:
		x.outcome, x.reply = history.Declined, declined
	case DeclineRecipient:
		x.outcome, x.reply = history.Declined, noMailbox
	case DeferRecipient:
		x.outcome, x.reply = history.Unavailable, mailboxBusy
	default:
		id := x.peer.newQueueID()
		x.outcome, x.reply = history.Committed, queuedAs(id)
		for i := range x.recipients {
			record(x.copyOf(id, i))
		}
	}
}

// copyOf returns what one recipient gets. A receipt may name it by the queue id or by the sender's own Message-ID.
func (x *exchange) copyOf(id string, recipient int) history.Effect {
	e := history.Effect{Kind: x.request.Kind, Free: x.request.Kind == bounceKind, ID: id, Recipient: x.recipients[recipient]}
	if len(x.recipients) > 1 {
		e.ID, e.Aliases = fmt.Sprintf("%s-%d", id, recipient+1), []string{id}
	}
	if x.messageID != "" {
		e.Aliases = append(e.Aliases, x.messageID)
	}
	return e
}

func (x *exchange) End(ctx context.Context, ending peer.Ending, record func(peer.Answer)) {
	x.conclude(ending)
	decided := func(whole bool) { record(x.answer(whole)) }
	switch fault := ending.Fault; {
	case ending.Dropped || x.cut || fault == plan.Reset:
		decided(false)
		x.Cut()
	case fault == plan.Close || fault == plan.CutBody: // clients take half a line for a whole reply, so none of it goes out
		decided(false)
		x.lose(wire.Loss{})
	case fault == plan.Hang:
		decided(false)
		x.hang(ctx)
		x.lose(wire.Loss{})
	case ending.Toxic != nil:
		x.sendThrough(ctx, ending.Toxic, decided)
	default:
		decided(!x.stream.HasLeft())
		if fault == CutBeforeQuit || fault == plan.Throttle {
			x.stream.CloseAfterNext()
		}
		x.replies <- x.reply
	}
}

// conclude gives an outcome to a mail that has none yet, and the reply that its fault calls for.
func (x *exchange) conclude(ending peer.Ending) {
	switch fault := ending.Fault; {
	case ending.Dropped && x.outcome == "":
		x.outcome = history.Dropped
	case fault == plan.Unavailable:
		x.outcome, x.reply = history.Unavailable, unavailable
	case fault == plan.Throttle:
		x.outcome, x.reply = history.Throttled, throttled
	case (fault == plan.Error || fault == plan.BadGateway) && x.outcome == history.Committed:
		x.reply = localError
	}
}

// answer leaves only silence in doubt, and an error for a mail that was taken. Any other refusal is definite, a 5xx too.
func (x *exchange) answer(whole bool) peer.Answer {
	a := peer.Answer{
		Outcome: x.outcome, Lost: !whole, InDoubt: !whole || x.reply == localError,
		Refused: whole && (x.outcome == history.Unavailable || x.outcome == history.Throttled),
	}
	if x.reply != nil {
		a.Response = responseOf(x.reply)
	}
	return a
}

func (x *exchange) Cut() { x.lose(wire.Loss{Reset: true}) }

// lose has Toxiproxy cut the connection as a reply passes. Nobody reads which one.
func (x *exchange) lose(loss wire.Loss) {
	if !x.cut {
		x.cut = true
		x.stream.Lose(loss)
		x.replies <- localError
	}
}

func (x *exchange) hang(ctx context.Context) {
	select {
	case <-x.stream.Left().Done():
	case <-ctx.Done():
	}
}

func (x *exchange) sendThrough(ctx context.Context, planned *plan.Toxic, decided func(whole bool)) {
	toxic, err := wire.NewToxic(planned.Type, planned.Attributes)
	if err != nil {
		panic(err) // a plan admits only stock toxics
	}
	ctx, cancel := context.WithTimeout(ctx, toxic.Longest(x.peer.options.Delay))
	defer cancel()
	defer context.AfterFunc(x.stream.Left(), cancel)()
	x.stream.Send(ctx, toxic, func() { x.replies <- x.reply }, decided)
}
