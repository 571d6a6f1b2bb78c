package result

import "github.com/retrydrill/retrydrill/internal/history"

// Problem is one harm to one effect of one operation, however many trials show it.
type Problem struct {
	Operation string `json:"operation"`
	history.Harm
	State State `json:"state"`
	// Message is that of its first cause.
	Message string `json:"message"`
	Money   bool   `json:"money,omitempty"`
	// Code has the lines of the target's own code that sent the attempts, where they are known.
	Code []history.Source `json:"code,omitempty"`
	// Scenarios, Trials and Causes are those in which it has its State. Trials holds indexes in the report's trials.
	Scenarios []string `json:"scenarios"`
	Trials    []int    `json:"trials"`
	Causes    []Cause  `json:"causes"`
	// KnownIn lists the other scenarios in which a new problem showed, and the baseline has it.
	KnownIn []string `json:"known_in,omitempty"`
}

// State says whether a problem fails the run.
type State string

// The states. A problem has the first that any of its findings has.
const (
	New    State = "new"
	Known  State = "known"
	Waived State = "waived"
)

// State returns that of a finding which weighs.
func (f Finding) State() State {
	switch {
	case f.Waived != "":
		return Waived
	case f.Known:
		return Known
	}
	return New
}

// Cause is one likely cause of a problem.
type Cause struct {
	Cause  string `json:"cause"`
	Trials []int  `json:"trials"`
	// Finding is that of the first of those trials.
	Finding Finding `json:"-"`
}
