package history

import "time"

// Setting is what the rules need to know beyond the events.
type Setting struct {
	Contracts []Contract `json:"contracts"`
	// Writes are the writes of the clean run, in order.
	Writes []CleanWrite `json:"writes"`
	// Expect says how many effects of each kind one operation calls for.
	Expect []Expectation `json:"expect"`
	// Kinds lists the kinds of effect that the destinations and the target can make. Own tells of the target's.
	Kinds []string  `json:"kinds,omitempty"`
	Own   []OwnKind `json:"own,omitempty"`
	// Clock is the config's target.clock; empty when unset.
	Clock       string `json:"clock,omitempty"`
	MaxAttempts int    `json:"max_attempts"`
	// Strict makes warnings fail the trial.
	Strict bool `json:"strict,omitempty"`
	// Waivers has the config's reason for each rule that is waived in this trial, and for "inconclusive".
	Waivers map[string]string `json:"waivers,omitempty"`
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
	// Sets holds what the clean runs showed of each parameter set.
	Sets []CleanSet `json:"sets,omitempty"`
	// Inferred is set when the config has no expect, so that Expect comes from the clean runs.
	Inferred bool `json:"inferred,omitempty"`
	// Assumed lists the kinds of which several effects are expected only because the clean run made several alike.
	Assumed []string `json:"assumed,omitempty"`
	// Confirmations are the clean runs that were made for this trial.
	Confirmations []Confirmation `json:"confirmations,omitempty"`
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
	// SMTP is set for the mail server.
	SMTP bool `json:"smtp,omitempty"`
}

// CleanWrite is one write of the clean run.
type CleanWrite struct {
	Destination string `json:"destination"`
	Route       string `json:"route"`
	Kind        string `json:"kind"`
	Update      bool   `json:"update,omitempty"`
	Free        bool   `json:"free,omitempty"`
	// Params has the operation's ids and texts replaced by their variables: "${DRILL_TEXT}".
	Params map[string]string `json:"params,omitempty"`
	// Part and KeyPart tell it from the other writes to its route, by its parameters and by its key.
	Part    []Word `json:"part,omitempty"`
	KeyPart []Word `json:"key_part,omitempty"`
	// Beside lists the writes that go out at once with it: neither waits for the other's answer.
	Beside []int `json:"beside,omitempty"`
	// Reused is set when it came on a connection that had been used before.
	Reused bool `json:"reused,omitempty"`
	// AfterWebhook is set when it came only after the reply and a webhook.
	AfterWebhook bool `json:"after_webhook,omitempty"`
	// Recipients counts those of a mail.
	Recipients int `json:"recipients,omitempty"`
	// Entries counts those of a batch that can fail in part.
	Entries int `json:"entries,omitempty"`
	// Form is equal for writes that are alike, as the rounds of a loop are. It is not stored.
	Form string `json:"-"`
}

// Expectation bounds the effects of one kind for one operation.
type Expectation struct {
	Kind string `json:"kind"`
	Min  int    `json:"min"`
	// Max is negative when there is no bound.
	Max int `json:"max"`
	// Undoes names the kind that an effect of this kind takes back.
	Undoes string `json:"undoes,omitempty"`
	UndoAmounts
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

// KeyLife returns Retention as a duration.
func (c Contract) KeyLife() time.Duration { return time.Duration(c.Retention * float64(time.Second)) }
