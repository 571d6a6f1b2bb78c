package harness

import (
	"errors"

	httppeer "github.com/retrydrill/retrydrill/internal/peer/http"
	"github.com/retrydrill/retrydrill/internal/peer/model"
	"github.com/retrydrill/retrydrill/internal/peer/smtp"
	"github.com/retrydrill/retrydrill/internal/plan"
)

// Fault is a way to break an exchange.
type Fault string

// The faults.
const (
	Reset       = Fault(plan.Reset)       // served; the connection is reset instead of the response
	Close       = Fault(plan.Close)       // served; the connection is closed
	CutBody     = Fault(plan.CutBody)     // served; closed after half of the body
	Hang        = Fault(plan.Hang)        // served; silent until the client gives up, or for timeouts.hang
	LoseRequest = Fault(plan.LoseRequest) // cut before the destination takes it
	Late        = Fault(plan.Late)        // cut, and taken only when the trial settles
	LateWithKey = Fault(plan.LateWithKey) // likewise, but it holds its key meanwhile
	ServerError = Fault(plan.Error)       // committed, and answered with the provider's 500
	BadGateway  = Fault(plan.BadGateway)  // served, and answered with a gateway's HTML 502
	Decline     = Fault(plan.Decline)     // refused for good after the key is taken
	Unavailable = Fault(plan.Unavailable) // 503 before the key is read
	Throttle    = Fault(plan.Throttle)    // the contract's throttle, by default a 429, before the key is read

	// These two hold for every connection, from now until the next delivery ends or timeouts.hang has passed.
	Refused        = Fault(plan.Refused)        // connections are refused
	ConnectTimeout = Fault(plan.ConnectTimeout) // attempts to connect get no answer

	// DeclineLater answers with a success, and declines in an event. Where a Write has no DeclinesLater, it is Decline.
	DeclineLater = Fault(plan.DeclineLater)

	// These three wait for a mail to smtp. The last two need one with several recipients.
	CutBeforeQuit    = Fault(smtp.CutBeforeQuit)    // the mail gets its 250, and then the connection is closed
	DeferRecipient   = Fault(smtp.DeferRecipient)   // its second recipient gets a 450, and the others are taken
	DeclineRecipient = Fault(smtp.DeclineRecipient) // likewise, a 550

	// These two wait for a batch that can fail in part. It succeeds without that entry, and its answer says so.
	RefuseFirstEntry = Fault(httppeer.RefuseFirstEntry)
	RefuseLastEntry  = Fault(httppeer.RefuseLastEntry)

	// SerializationFailure fails a statement with SQLSTATE 40001. Reset, Close and LoseRequest work on statements too.
	SerializationFailure = Fault(plan.SerializationFailure)

	// These four need OnTurn. A turn also takes the faults above that are not about a commit, a key or a connection's start.
	BadCall     = Fault(model.BadCall)     // the answer is cut off by a token limit, inside its last call
	StreamError = Fault(model.StreamError) // a streamed answer ends in an error event
	RepeatCall  = Fault(model.RepeatCall)  // when the turn's results come, its calls are made again under new ids
	ReorderCall = Fault(model.ReorderCall) // likewise, with the calls and their arguments in reverse order
)

// Option narrows or widens what a fault or a hold applies to. Without one, it is the next write.
type Option struct {
	apply func(*plan.Step)
	err   error
}

// OnWrite selects attempts at the nth write of the clean run, from 1.
func OnWrite(n int) Option {
	if n < 1 {
		return Option{err: errors.New("writes count from 1")}
	}
	return Option{apply: func(s *plan.Step) { s.Write = n }}
}

// OnRoute selects requests to a route, named as the report names it: "POST /v1/payment_intents/{id}/confirm".
func OnRoute(route string) Option {
	if route == "" {
		return Option{err: errors.New("OnRoute needs a route")}
	}
	return Option{apply: func(s *plan.Step) { s.Route = route }}
}

// OnStatement selects the nth of the Statements in Facts, from 1.
func OnStatement(n int) Option {
	if n < 1 {
		return Option{err: errors.New("statements count from 1")}
	}
	return Option{apply: func(s *plan.Step) { s.Statement = n }}
}

// OnSQL selects the next statement that contains a text, in any letter case. A literal in a statement stands as ?.
func OnSQL(text string) Option {
	if text == "" {
		return Option{err: errors.New("OnSQL needs a part of a statement's text")}
	}
	return Option{apply: func(s *plan.Step) { s.SQL = text }}
}

// OnTurn selects the requests for the nth turn of the model's script, from 1.
func OnTurn(n int) Option {
	if n < 1 {
		return Option{err: errors.New("turns count from 1")}
	}
	return Option{apply: func(s *plan.Step) { s.Turn = n }}
}

// OnLookups selects look-ups instead of writes.
func OnLookups() Option { return Option{apply: func(s *plan.Step) { s.Lookups = true }} }

// Throughout repeats a fault until the delivery ends, within bounds.
func Throughout() Option { return Option{apply: func(s *plan.Step) { s.Throughout = true }} }

// Optional lets the trial stand even if the fault or the hold never fires.
func Optional() Option { return Option{apply: func(s *plan.Step) { s.Optional = true }} }

// Required makes the trial inconclusive unless the fault or the hold fires. The first one on a write is required anyway.
func Required() Option { return Option{apply: func(s *plan.Step) { s.Required = true }} }

// Long keeps a hold until a rival has had timeouts.hang to tire of waiting. Its sender may give up meanwhile.
func Long() Option { return Option{apply: func(s *plan.Step) { s.Long = true }} }

func (t *Trial) arm(step plan.Step, options []Option) {
	for _, option := range options {
		if option.err != nil {
			t.engine().Fail(option.err)
		}
		if option.apply != nil {
			option.apply(&step)
		}
	}
	t.do(step)
}

// Inject breaks the next request that no earlier fault or hold takes.
func (t *Trial) Inject(fault Fault, options ...Option) {
	t.arm(plan.Step{Fault: plan.Fault(fault)}, options)
}

// Toxic is one of Toxiproxy's stock toxics, with Toxiproxy's own names and units.
type Toxic struct {
	// Type is latency, bandwidth, slow_close, timeout, reset_peer, slicer or limit_data.
	Type       string
	Attributes map[string]int
}

// InjectToxic is Inject for a toxic, which acts on the request's response.
func (t *Trial) InjectToxic(toxic Toxic, options ...Option) {
	t.arm(plan.Step{Toxic: new(plan.Toxic(toxic))}, options)
}

// LagLookups makes the look-ups that the contract lets lag miss new effects, until settling's last recover.
func (t *Trial) LagLookups() { t.do(plan.Step{Do: plan.Lag}) }

// Outwait gives the timers inside the target's processes two minutes. That takes real time only if Facts.RealTimers is set.
func (t *Trial) Outwait() { t.do(plan.Step{Do: plan.Outwait}) }

// Crowd buries the effects so far under more than a page of other people's objects.
func (t *Trial) Crowd() { t.do(plan.Step{Do: plan.Crowd}) }

// NewConnections closes each connection after its response, so that none is reused.
func (t *Trial) NewConnections() { t.do(plan.Step{Do: plan.NewConnections}) }

// CutStore cuts the target off from its database. The trial is inconclusive unless that ends a connection, or turns one away.
func (t *Trial) CutStore() { t.do(plan.Step{Do: plan.CutStore}) }

// ReadOnlyStore makes that database refuse writes, as a standby does. The trial is inconclusive unless a statement is refused.
func (t *Trial) ReadOnlyStore() { t.do(plan.Step{Do: plan.ReadOnlyStore}) }

// RestoreStore ends CutStore and ReadOnlyStore.
func (t *Trial) RestoreStore() { t.do(plan.Step{Do: plan.RestoreStore}) }
