package history

import "slices"

// Learned is the model of a target that its clean runs gave. Every trial stores it, and is judged by it.
type Learned struct {
	// Writes are the writes of the first parameter set, in order. They are nil if nothing has been learned.
	Writes []CleanWrite `json:"writes"`
	// Expect says how many effects of each kind an operation with the first parameter set calls for.
	Expect Expectations `json:"expect"`
	// Sets holds the effects of each parameter set.
	Sets []CleanSet `json:"sets,omitempty"`
	// Unsteady lists the fields that are not the same in every clean run of one operation, or may only be so by chance.
	Unsteady []Unsteady `json:"unsteady,omitempty"`
	// Own tells of the kinds of effect that the target makes in its own store.
	Own []OwnKind `json:"own,omitempty"`
	// Handled lists the types of event that the target acknowledged.
	Handled []string `json:"handled,omitempty"`
	retiredFromLearned
}

// Beside reports whether two writes, by their numbers, go out at once.
func (l Learned) Beside(a, b int) bool {
	return a > 0 && a <= len(l.Writes) && slices.Contains(l.Writes[a-1].Beside, b)
}

// Bounds returns the bounds of a kind that fit every parameter set, as those in a config must.
func (l Learned) Bounds(kind string) (least, most int) {
	first, _ := l.Expect.Of(kind)
	least, most = first.Min, first.Max
	for _, set := range l.Sets {
		if e, _ := set.Expect.Of(kind); set.Expect != nil {
			least, most = min(least, e.Min), max(most, e.Max)
		}
	}
	return least, most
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
	// Stated is set if it comes from the config's expect, and not from the clean runs.
	Stated bool `json:"stated,omitempty"`
	// Prepares is set if the kind is only a step towards a later one, as an invoice's item is.
	Prepares bool `json:"prepares,omitempty"`
	// Alike counts the effects of the clean run that are like an earlier one in all that follows the operation.
	Alike int `json:"alike,omitempty"`
}

// Expectations has one Expectation for each of some kinds.
type Expectations []Expectation

// Of returns the expectation of a kind, and whether there is one.
func (all Expectations) Of(kind string) (Expectation, bool) {
	if i := slices.IndexFunc(all, func(e Expectation) bool { return e.Kind == kind }); i >= 0 {
		return all[i], true
	}
	return Expectation{Kind: kind}, false
}

// CleanSet is what the clean runs showed of one parameter set.
type CleanSet struct {
	Params Params `json:"params"`
	// Expect is left out where it equals the first set's.
	Expect  Expectations  `json:"expect,omitempty"`
	Effects []CleanEffect `json:"effects"`
}

// Endpoint is where an effect is made.
type Endpoint struct {
	Destination string `json:"destination"`
	Route       string `json:"route"`
	Kind        string `json:"kind"`
}

// Content is an effect's fields in a form that compares across trials.
type Content struct {
	// Params has variables in place of the operation's values, "${DRILL_OP}", and of the ids of earlier effects, "${id of payment}".
	Params map[string]string `json:"params,omitempty"`
	// Literal has the fields that seem to hold such an id with that id left in, since a quantity of 1 may equal the id 1.
	Literal map[string]string `json:"literal,omitempty"`
}

// CleanEffect is one effect that a clean run made at a destination.
type CleanEffect struct {
	Endpoint
	// Content has long values shortened.
	Content
	// Follows lists the fields that follow the operation.
	Follows []Field `json:"follows,omitempty"`
	// Part tells it from the other effects of its endpoint.
	Part []Word `json:"part,omitempty"`
	// Request is equal for the effects that one request made.
	Request int `json:"request,omitempty"`
	// Batch is set when it was one element of its request.
	Batch  bool `json:"batch,omitempty"`
	Update bool `json:"update,omitempty"`
	// AfterWebhook is set when it came only after a webhook, and ByPayer when the payer made it.
	AfterWebhook bool `json:"after_webhook,omitempty"`
	ByPayer      bool `json:"by_payer,omitempty"`
	retiredFromEffect
}

// Field is a field that follows the operation, with what it must hold. With only a Name, it must not be empty.
type Field struct {
	Name string `json:"name"`
	// Number is its value, if that is a number.
	Number string `json:"number,omitempty"`
	// Carries lists the variables in a text: "${DRILL_OP}".
	Carries []string `json:"carries,omitempty"`
	// Numbers lists the numbers in a text that follow the operation, such as a total.
	Numbers []string `json:"numbers,omitempty"`
	retiredFromField
}

// HasNumbers reports whether the field is, or holds, a number that follows the operation.
func (f Field) HasNumbers() bool { return f.Number != "" || len(f.Numbers) > 0 }

// Unsteady says in which ways one field of an endpoint changes by itself.
type Unsteady struct {
	Endpoint
	// Name leaves out the positions in lists: "lines.price".
	Name string `json:"name"`
	// Value, Presence and Order are set if those differ between two clean runs of one operation.
	Value    bool `json:"value,omitempty"`
	Presence bool `json:"presence,omitempty"`
	Order    bool `json:"order,omitempty"`
	// FewValues is set if some parameter sets agree on it and others do not, as they would on the toss of a coin.
	FewValues bool `json:"few_values,omitempty"`
}

// Word is one word of a field's value, counted from 0. It is empty if the value has fewer.
type Word struct {
	Field string `json:"field"`
	At    int    `json:"at"`
	Text  string `json:"text"`
}

// Confirmation is a clean run that was made after a trial, to see whether a value that the trial lacks is repeated.
type Confirmation struct {
	Operation int `json:"operation"`
	// Changed is set when it was made with the operation's changed parameters.
	Changed bool `json:"changed,omitempty"`
	// Jumped is how many seconds the clocks were moved before its delivery, to see which fields follow the date.
	Jumped float64 `json:"jumped,omitempty"`
	// Error says why the run shows nothing.
	Error   string            `json:"error,omitempty"`
	Effects []ConfirmedEffect `json:"effects,omitempty"`
}

// ConfirmedEffect is one effect of a Confirmation.
type ConfirmedEffect struct {
	Endpoint
	Content
}
