package history

import (
	"slices"
	"time"
)

// Setting is what the rules need to know beyond the events.
type Setting struct {
	Contracts []Contract `json:"contracts"`
	Learned
	// Kinds lists the kinds of effect that the destinations and the target can make.
	Kinds []string `json:"kinds,omitempty"`
	// Clock is the config's target.clock; empty when unset.
	Clock       string `json:"clock,omitempty"`
	MaxAttempts int    `json:"max_attempts"`
	// Strict makes warnings fail the trial.
	Strict bool `json:"strict,omitempty"`
	// Excuses are the waivers and the known problems that hold in this trial, the waivers first.
	Excuses []Excuse `json:"excuses,omitempty"`
	// DoubtWaived is the reason of the waiver that lets the trial pass if it is inconclusive.
	DoubtWaived string `json:"doubt_waived,omitempty"`
	// Operation is the trial's name under the config's operations, if that has any.
	Operation string `json:"operation,omitempty"`
	// APIKey is the dummy credential that the workers were given. It is not stored.
	APIKey string `json:"-"`
	// IdempotentTool names the MCP tool that deliveries call, if it declares idempotentHint.
	IdempotentTool string `json:"idempotent_tool,omitempty"`

	// Promise and OnChange are as the config states them.
	Promise  Promise  `json:"promise,omitempty"`
	OnChange OnChange `json:"on_change,omitempty"`
	// Matters and Ignore are the config's. They win over the contracts.
	Matters FieldLists `json:"matters,omitempty"`
	Ignore  FieldLists `json:"ignore,omitempty"`
	// Reviews is set if the config names claim.attempts or claim.evidence, and so asks for a status that an operator can work from.
	Reviews bool `json:"reviews,omitempty"`
	// Confirmations are the clean runs that were made for this trial.
	Confirmations []Confirmation `json:"confirmations,omitempty"`

	retiredFromSetting
}

// Contract is the part of a destination's contract that bears on a verdict.
type Contract struct {
	Name string `json:"name"`
	// Own is set for a contract that the user wrote.
	Own bool `json:"own,omitempty"`
	// Key says where the key goes, such as "the Idempotency-Key header"; empty if there are no keys.
	Key string `json:"key,omitempty"`
	// Keyless names the writes that read no key, though the destination has keys.
	Keyless []string `json:"keyless,omitempty"`
	// Retention is a key's life in seconds; 0 if keys never expire or there are none.
	Retention float64 `json:"retention,omitempty"`
	// Findable lists the kinds of effect that a look-up without lag can find without knowing their id.
	Findable []string `json:"findable,omitempty"`
	// Unlisted names the routes whose effects no look-up finds, though they are of such a kind.
	Unlisted []string `json:"unlisted,omitempty"`
	// Kinds holds what the contract states of each kind of effect that it can make.
	Kinds []KindFacts `json:"kinds,omitempty"`
	// SendOnly is set if it has no keys and no look-ups, answers in one line, and never refuses what it has taken.
	SendOnly bool `json:"send_only,omitempty"`
	// Real is set for a server of the user's own. Its requests make no Effect: only the readings show what it made.
	Real bool `json:"real,omitempty"`
	retiredFromContract
}

// Contract returns the contract of the named destination.
func (s Setting) Contract(name string) Contract {
	for _, c := range s.Contracts {
		if c.Name == name {
			return c
		}
	}
	return Contract{}
}

// OnlyRows reports whether no destination is a fake, so that the readings show every effect that there is.
func (s Setting) OnlyRows() bool {
	return !slices.ContainsFunc(s.Contracts, func(c Contract) bool { return !c.Real })
}

// KeyLife returns Retention as a duration.
func (c Contract) KeyLife() time.Duration { return time.Duration(c.Retention * float64(time.Second)) }

// FactsOf returns what the first contract that gives a kind a role, or else the last that has it, states of it.
func (s Setting) FactsOf(kind string) KindFacts {
	facts := KindFacts{Kind: kind}
	for _, c := range s.Contracts {
		if facts.Role == "" && slices.ContainsFunc(c.Kinds, func(k KindFacts) bool { return k.Kind == kind }) {
			facts = c.FactsOf(kind)
		}
	}
	return facts
}
