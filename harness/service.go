package harness

import "github.com/retrydrill/retrydrill/internal/plan"

// Service is one of target.services, and how the clean runs used it.
type Service struct {
	Name string
	// Gated is set if it has a protocol or a url. Its requests then get faults as Writes, and its connections cannot be broken.
	Gated bool
	// Used is set if its connections carried data during an operation, and UsedAfterWrite if they did after the delivery's last write.
	Used, UsedAfterWrite bool
}

// CloseService closes the open connections to one of target.services or, if there is none, the next one.
// If the target does not feel that, the trial is inconclusive.
func (t *Trial) CloseService(name string) { t.do(plan.Step{Do: plan.CloseService, Service: name}) }

// DropService is CloseService, but the connections stay open and lose all data, as behind a firewall that has forgotten them.
// They are closed timeouts.hang after the first loss, or when the trial settles.
func (t *Trial) DropService(name string) { t.do(plan.Step{Do: plan.DropService, Service: name}) }
