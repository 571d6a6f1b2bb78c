package history

import "slices"

// Role says what an effect means to the people concerned. The zero Role was not stated.
type Role string

// The roles, as a contract spells them.
const (
	Money    Role = "money"    // it moves money
	Notice   Role = "notice"   // it tells someone: a mail, a message, a comment
	Optional Role = "optional" // it may be left out, as in get-or-create
	Record   Role = "record"   // it is none of those
)

// KindFacts is what a contract states of one kind of effect.
type KindFacts struct {
	Kind string `json:"kind"`
	Role Role   `json:"role,omitempty"`
	// Undoes lists what an effect of this kind can take back.
	Undoes []Undo `json:"undoes,omitempty"`
	// Matters names the fields in which a change is harm, and Notes those in which it is harmless.
	// A name covers the fields beneath it, and leaves out the positions in lists: "line_items.quantity".
	Matters []string `json:"matters,omitempty"`
	Notes   []string `json:"notes,omitempty"`
}

// Undo says which kind of effect another takes back, and how to tell whether it takes back all of it.
type Undo struct {
	Kind string `json:"kind"`
	UndoAmounts
}

// UndoAmounts names the amounts of an undoing effect and of the effect that it acts on. All of it may be unstated.
type UndoAmounts struct {
	// Whole is set if it always takes back everything, as a cancellation does.
	Whole bool `json:"whole,omitempty"`
	// Amount is the undoing effect's field, and Of the other's. A request without Amount takes back everything.
	Amount string `json:"amount,omitempty"`
	Of     string `json:"of,omitempty"`
	// Scale is what Amount is multiplied by to be in the unit of Of. 0 means 1.
	Scale float64 `json:"scale,omitempty"`
}

// FieldLists maps a kind of effect to some of its fields, as the config's matters and ignore do.
// Under Webhooks it has types of event.
type FieldLists map[string][]string

// Webhooks is the key of FieldLists under which types of event are listed.
const Webhooks = "webhook"

// FactsOf returns what a destination's contract states of a kind.
func (c Contract) FactsOf(kind string) KindFacts {
	if i := slices.IndexFunc(c.Kinds, func(k KindFacts) bool { return k.Kind == kind }); i >= 0 {
		return c.Kinds[i]
	}
	return KindFacts{Kind: kind}
}
