// Package plan holds a trial's steps as data, so that they can be saved, shrunk, replayed and written by hand.
package plan

import "github.com/retrydrill/retrydrill/internal/yamlfile"

// Version is the format version of plans.
const Version = 1

// Plan is the steps of a trial up to settling, which always follows.
type Plan struct {
	Version int    `yaml:"version" json:"version"`
	Story   string `yaml:"story,omitempty" json:"story,omitempty"`
	Steps   []Step `yaml:"steps" json:"steps"`
}

// Step is one verb, the first field that is set, with its details.
type Step struct {
	// Fault breaks the next request that the step selects and no earlier step has taken.
	Fault Fault `yaml:"fault,omitempty" json:"fault,omitempty"`
	// Toxic puts one of Toxiproxy's toxics on that request's response.
	Toxic *Toxic `yaml:"toxic,omitempty" json:"toxic,omitempty"`
	// Hold stops that request at a gate.
	Hold Gate `yaml:"hold,omitempty" json:"hold,omitempty"`
	// Await waits for a request to reach a hold; Release lets it go on; Drop discards it. Holds count from 1.
	Await   int `yaml:"await,omitempty" json:"await,omitempty"`
	Release int `yaml:"release,omitempty" json:"release,omitempty"`
	Drop    int `yaml:"drop,omitempty" json:"drop,omitempty"`
	// Add makes a further operation; the first exists from the start.
	Add Likeness `yaml:"add,omitempty" json:"add,omitempty"`
	// The verbs that follow name a worker. Retry delivers only what is neither confirmed nor accepted.
	Start     string `yaml:"start,omitempty" json:"start,omitempty"`
	Deliver   string `yaml:"deliver,omitempty" json:"deliver,omitempty"`
	Retry     string `yaml:"retry,omitempty" json:"retry,omitempty"`
	Kill      string `yaml:"kill,omitempty" json:"kill,omitempty"`
	Terminate string `yaml:"terminate,omitempty" json:"terminate,omitempty"`
	Pause     string `yaml:"pause,omitempty" json:"pause,omitempty"`
	Resume    string `yaml:"resume,omitempty" json:"resume,omitempty"`
	// Advance moves the clocks.
	Advance yamlfile.Duration `yaml:"advance,omitempty" json:"advance,omitempty"`
	// Webhooks changes how the destination's events are sent, or sends them.
	Webhooks Sending `yaml:"webhooks,omitempty" json:"webhooks,omitempty"`
	// Do is any other action.
	Do Action `yaml:"do,omitempty" json:"do,omitempty"`

	// Write selects attempts at that write of the clean run, and Route requests to that route. The default is any write.
	Write int    `yaml:"write,omitempty" json:"write,omitempty"`
	Route string `yaml:"route,omitempty" json:"route,omitempty"`
	// Statement selects that statement of the clean run instead, and SQL the next statement that contains this text.
	Statement int    `yaml:"statement,omitempty" json:"statement,omitempty"`
	SQL       string `yaml:"sql,omitempty" json:"sql,omitempty"`
	// Turn selects the requests for that turn of the model's script instead.
	Turn int `yaml:"turn,omitempty" json:"turn,omitempty"`
	// Lookups selects look-ups instead of writes.
	Lookups bool `yaml:"lookups,omitempty" json:"lookups,omitempty"`
	// Throughout repeats a fault until the delivery ends.
	Throughout bool `yaml:"throughout,omitempty" json:"throughout,omitempty"`
	// Optional lets the trial stand even if the fault or the hold never fires.
	Optional bool `yaml:"optional,omitempty" json:"optional,omitempty"`
	// Required makes the trial inconclusive unless it fires. The first fault on a write is required anyway.
	Required bool `yaml:"required,omitempty" json:"required,omitempty"`
	// Long keeps a hold until a rival has had timeouts.hang to tire of waiting. Its sender may give up meanwhile.
	Long bool `yaml:"long,omitempty" json:"long,omitempty"`
	// Then is what to do once a request reaches the hold, which is released afterwards.
	Then []Step `yaml:"then,omitempty" json:"then,omitempty"`
	// Operation is the number of the operation concerned; the default is 1.
	Operation int `yaml:"operation,omitempty" json:"operation,omitempty"`
	// Changed delivers the operation with another amount and text.
	Changed bool `yaml:"changed,omitempty" json:"changed,omitempty"`
	// Lose keeps the delivery's reply from its caller.
	Lose Loss `yaml:"lose,omitempty" json:"lose,omitempty"`
	// With is a further delivery, which starts at the same instant.
	With *Step `yaml:"with,omitempty" json:"with,omitempty"`
	// Enqueue ends the step with the delivery's reply, without waiting for the work that it sets off.
	Enqueue bool `yaml:"enqueue,omitempty" json:"enqueue,omitempty"`
	// Service names the one of target.services whose connections are broken.
	Service string `yaml:"service,omitempty" json:"service,omitempty"`

	// Line is where the step stands in its file.
	Line int `yaml:"-" json:"-"`
}

// Under Then or after an Await, these stand for the worker whose request is held, and for one that is not in use.
const (
	Sender = "sender"
	Other  = "other"
)

// Gate is a point in a write, a statement or a turn at which it can be held.
type Gate string

// The gates, in the order in which a write passes them.
const (
	BeforeKey   Gate = "before-key"
	AfterKey    Gate = "after-key"
	AfterCommit Gate = "after-commit"

	BeforeStatement Gate = "before-statement" // the database has not seen it
	AfterStatement  Gate = "after-statement"  // it has run, and its reply is kept back

	BeforeAnswer Gate = "before-answer" // the agent waits for its model
)

// Likeness says how a further operation resembles an earlier one.
type Likeness string

// The likenesses.
const (
	Unrelated  Likeness = "unrelated"   // nothing in common but the tenant
	SameParams Likeness = "same-params" // another id
	SameID     Likeness = "same-id"     // another tenant, other parameters
	SameBoth   Likeness = "same-both"   // another tenant
)

// Sending is a way to send webhooks. Without one, each event is sent once after the delivery has replied.
type Sending string

// The ways to send webhooks. All but Withhold send the events so far, at once.
const (
	Withhold  Sending = "withhold"  // send none until a later step or settling does
	Due       Sending = "due"       // those not yet acknowledged
	Reversed  Sending = "reversed"  // likewise, newest first
	Again     Sending = "again"     // all, acknowledged or not
	Twice     Sending = "twice"     // those not yet acknowledged, to two workers at the same time
	Rewrapped Sending = "rewrapped" // all, each in a new envelope
)

// Action is a step that needs no further word.
type Action string

// The actions.
const (
	Status         Action = "status"
	Review         Action = "review" // status, judged as an operator's view
	Recover        Action = "recover"
	Lag            Action = "lag"     // look-ups that may lag do so until settling's last recover
	Crowd          Action = "crowd"   // other people's objects push the effects off a list's first page
	Outwait        Action = "outwait" // the target's timers get two minutes, in real time if they cannot be fired
	NewConnections Action = "new-connections"
	CutStore       Action = "cut-store"
	ReadOnlyStore  Action = "read-only-store"
	RestoreStore   Action = "restore-store"
	CloseService   Action = "close-service"
	DropService    Action = "drop-service" // its connections stay open, and lose all data
)
