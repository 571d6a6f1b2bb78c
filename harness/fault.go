package harness

import "github.com/retrydrill/retrydrill/internal/plan"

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
	Throttle    = Fault(plan.Throttle)    // 429 with Retry-After before the key is read
)

// Option narrows or widens what a fault or a hold applies to. Without one, it is the next write.
type Option struct{ apply func(*plan.Step) }

// OnWrite selects attempts at the nth write of the clean run, from 1.
func OnWrite(n int) Option { return Option{func(s *plan.Step) { s.Write = n }} }

// OnLookups selects look-ups instead of writes.
func OnLookups() Option { return Option{func(s *plan.Step) { s.Lookups = true }} }

// Throughout repeats a fault until the delivery ends, within bounds.
func Throughout() Option { return Option{func(s *plan.Step) { s.Throughout = true }} }

func (t *Trial) arm(step plan.Step, options []Option) {
	for _, option := range options {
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

// LagLookups makes the look-ups that the contract lets lag miss new effects, until settling's last recover.
func (t *Trial) LagLookups() { t.do(plan.Step{Do: plan.Lag}) }

// Crowd buries the effects so far under more than a page of other people's objects.
func (t *Trial) Crowd() { t.do(plan.Step{Do: plan.Crowd}) }

// NewConnections closes each connection after its response, so that none is reused.
func (t *Trial) NewConnections() { t.do(plan.Step{Do: plan.NewConnections}) }

// CutStore cuts the target off from its PostgreSQL database.
func (t *Trial) CutStore() { t.do(plan.Step{Do: plan.CutStore}) }

// RestoreStore ends CutStore.
func (t *Trial) RestoreStore() { t.do(plan.Step{Do: plan.RestoreStore}) }
