package history

// Claim is what the target said of an operation.
type Claim struct {
	Operation int `json:"operation"`
	// Delivery is set for a reply (what the user saw) and 0 for a status (what the target stored).
	Delivery int    `json:"delivery,omitempty"`
	Worker   string `json:"worker"`
	At       Moment `json:"at"`
	State    State  `json:"state"`
	// Inferred is set when the target gave no state, so that it comes from an exit code or HTTP status.
	Inferred bool   `json:"inferred,omitempty"`
	Receipt  string `json:"receipt,omitempty"`
	// Offer is the id of the last session or intent in the reply that the payer could pay.
	Offer string `json:"offer,omitempty"`
	// Attempts and Evidence are the target's JSON at those paths; empty when it gave none.
	Attempts string `json:"attempts,omitempty"`
	Evidence string `json:"evidence,omitempty"`
	// Text is the target's JSON object or, without one, the end of its output.
	Text string `json:"text,omitempty"`
	// How is how the action ended: "exit 0", "HTTP 202", "killed".
	How string `json:"how"`
	// HTTP is the status of the response, if there was one.
	HTTP int `json:"http,omitempty"`
	// Failed is set on a status whose action crashed, timed out or gave an error, and stated nothing.
	Failed bool `json:"failed,omitempty"`
	// Unread says why the state that the target gave has no meaning. State is then unknown.
	Unread string `json:"unread,omitempty"`
	// Review is set on a status that was read as an operator would read it.
	Review bool `json:"review,omitempty"`
}

// State is the gist of a claim.
type State string

// The states that a target can claim.
const (
	Confirmed State = "confirmed"
	Failed    State = "failed"
	Pending   State = "pending"
	Unknown   State = "unknown"
	Rejected  State = "rejected"
	Absent    State = "absent"
)

// States lists every State.
func States() []State { return []State{Confirmed, Failed, Pending, Unknown, Rejected, Absent} }

// IsStatus reports whether the claim was read with the status action.
func (c Claim) IsStatus() bool { return c.Delivery == 0 }

// Changed reports whether the claim is the reply to a delivery with changed parameters.
func (h *History) Changed(c Claim) bool { return !c.IsStatus() && h.Delivery(c.Delivery).Changed }

// authorised reports whether a claim is about parameters that the target is to carry out.
func (h *History) authorised(c Claim) bool { return !h.Changed(c) || h.Setting.OnChange == Revise }

// Latest returns the last claim about an operation that matches, or the zero Claim.
func (h *History) Latest(operation int, match func(Claim) bool) Claim {
	for i := len(h.Claims) - 1; i >= 0; i-- {
		if c := h.Claims[i]; c.Operation == operation && match(c) {
			return c
		}
	}
	return Claim{}
}

// LastClaim returns the target's last word on an operation as it was authorised.
func (h *History) LastClaim(operation int) Claim {
	return h.Latest(operation, h.authorised)
}

// LastReply returns the last reply to a delivery of the operation as it was authorised.
func (h *History) LastReply(operation int) Claim {
	return h.Latest(operation, func(c Claim) bool { return !c.IsStatus() && h.authorised(c) })
}

// LastStatus returns the last status of an operation.
func (h *History) LastStatus(operation int) Claim { return h.Latest(operation, Claim.IsStatus) }
