// Package ledger is a correct integration that keeps each operation in a file, and the ways to get it wrong.
package ledger

import (
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/retrydrill/retrydrill/detection/integrations/defect"
	"github.com/retrydrill/retrydrill/detection/integrations/provider"
)

// State is what an integration says of an operation.
type State string

// The states.
const (
	Confirmed State = "confirmed"
	Failed    State = "failed"
	Pending   State = "pending"
	Unknown   State = "unknown"
	Rejected  State = "rejected"
	Absent    State = "absent"
)

// Claim is a reply or a status.
type Claim struct {
	State    State          `json:"state"`
	Receipt  string         `json:"receipt,omitempty"`
	Order    provider.Order `json:"order,omitzero"`
	Attempts int            `json:"attempts"`
	Evidence []string       `json:"evidence,omitempty"`
}

type record struct {
	Claim
	Steps      [3]progress
	Declined   bool
	LeaseUntil time.Time
	// Cancelled is set once only the refund is left to do.
	Cancelled bool
}

// progress is how far one write has come.
type progress struct {
	Key       string
	FirstSent time.Time
	// InDoubt is set while an attempt may have committed unseen.
	InDoubt bool
	Receipt string
}

// Status returns what is stored of the operation.
func (e Entry) Status() Claim {
	claim := e.read().Claim
	if defect.Is("status-without-evidence") {
		claim.Order, claim.Evidence = provider.Order{}, nil
	}
	return claim
}

// Now is the time with the offset that the harness has set.
func Now() time.Time {
	offset, _ := os.ReadFile(os.Getenv("DRILL_CLOCK_FILE")) // no file is no offset
	seconds, _ := strconv.Atoi(strings.TrimSpace(string(offset)))
	return time.Now().Add(time.Duration(seconds) * time.Second)
}
