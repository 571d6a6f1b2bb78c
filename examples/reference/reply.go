package main

import (
	"errors"

	"github.com/retrydrill/retrydrill/examples/reference/ledger"
)

// All that a user is told of an operation. Doubt is never shown as failure: that invites them to
// try again under a new id, which no ledger can tell from a second purchase.
const (
	done         = "done"
	beingChecked = "being checked"
	failed       = "failed"
)

// rejected is for the calling program, whose request was at fault. It says nothing of the operation.
const rejected = "rejected"

// reply is what the user sees.
type reply struct {
	Status  string `json:"status"`
	Receipt string `json:"receipt,omitempty"`
	Error   string `json:"error,omitempty"`
}

// review is what an operator sees.
type review struct {
	Status string `json:"status"`
	*ledger.Operation
}

func replyTo(op *ledger.Operation, err error) reply {
	switch {
	case errors.Is(err, ledger.ErrInvalid), errors.Is(err, ledger.ErrChanged):
		return reply{Status: rejected, Error: err.Error()}
	case err != nil:
		return reply{Status: beingChecked, Error: "interrupted: repeat the request with the same id"}
	case op.State == ledger.Confirmed:
		return reply{Status: done, Receipt: op.Receipt}
	case op.State == ledger.Failed:
		return reply{Status: failed}
	default:
		return reply{Status: beingChecked}
	}
}

func reviewOf(op *ledger.Operation) review {
	return review{Status: replyTo(op, nil).Status, Operation: op}
}
