package history

// Statement is what a worker sent to its database in one go: one query, or a batch up to its Sync or Flush.
// Statements that only set up a session are left out, and so is polling that finds nothing.
type Statement struct {
	N      int    `json:"n"`
	Worker string `json:"worker"`
	// Role is as in Request.
	Role string `json:"role,omitempty"`
	// Store is as its peer names it. One peer leaves it empty.
	Store Store `json:"store,omitempty"`
	// Connection numbers the trial's connections to that store.
	Connection int `json:"connection"`
	// During is what the harness had last given the worker to do, if that had not ended.
	During Activity `json:"during,omitempty"`
	// ID is the same for statements that differ only in their values. That of a COMMIT or ROLLBACK depends on what it ends.
	ID string `json:"id"`
	// Name is a short form for people: "UPDATE job".
	Name string `json:"name"`
	// SQL has a ? for each literal. Values holds the first of those, and of the bound values.
	SQL    string   `json:"sql"`
	Values []string `json:"values,omitempty"`
	// Ends is set on a COMMIT or ROLLBACK.
	Ends bool `json:"ends,omitempty"`
	// Pipelined is set if the worker read results before it sent the Sync. The commit then belongs to the last statement before that.
	Pipelined bool `json:"pipelined,omitempty"`
	// Atomic is set if its store runs it as a whole, and never aborts it in a conflict.
	Atomic bool `json:"atomic,omitempty"`
	// Deadlocks is set on a write that its store may abort in a conflict, even if it is not the commit.
	Deadlocks bool `json:"deadlocks,omitempty"`
	// Blocking is set on a command that waits for work, such as BRPOP. It is a poll, and arrives together with its result.
	Blocking bool `json:"blocking,omitempty"`

	Arrived  Moment `json:"arrived"`
	Answered Moment `json:"answered,omitzero"`
	Result   Result `json:"result,omitzero"`
	// These are as in Request.
	Fault    string `json:"fault,omitempty"`
	Hold     string `json:"hold,omitempty"`
	LongHold bool   `json:"long_hold,omitempty"`
	Lost     bool   `json:"lost,omitempty"`
	Left     Moment `json:"left,omitzero"`
}

// Store is a kind of database.
type Store string

// Serializes reports whether it can be given a serialization failure.
func (s *Statement) Serializes() bool { return !s.Pipelined && !s.Atomic }

// Result is what the database did with a statement.
type Result struct {
	// Text is the last command tag, or the error: "UPDATE 1".
	Text string `json:"text"`
	// Code is that of an error, such as its SQLSTATE.
	Code string `json:"code,omitempty"`
	// Rows counts those that were returned or changed.
	Rows int `json:"rows,omitempty"`
	// Changed is set if it changed rows, or may have through a function. Committed is set if it made changes final.
	Changed   bool `json:"changed,omitempty"`
	Committed bool `json:"committed,omitempty"`
}

// Activity is a kind of thing that the harness gives a worker to do.
type Activity string

// The activities.
const (
	InSetup    Activity = "setup"
	InDelivery Activity = "delivery"
	InWebhook  Activity = "webhook"
	InRecover  Activity = "recover"
	InQuestion Activity = "question" // status, idle or effects
)

// Statement returns the statement with that number.
func (h *History) Statement(n int) *Statement { return &h.Statements[n-1] }
