package ledger

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// Errors for a request that was turned away. They say nothing of an operation stored under its id.
var (
	ErrInvalid = errors.New("invalid request")
	ErrChanged = errors.New("this id was already used with other parameters")
)

// Runner carries out operations. Any number of them, in any number of processes, may share a database.
type Runner struct {
	Store        *Store
	Destinations []Destination
	Policy       Policy
	Now          func() time.Time
}

// Submit stores an operation, unless the tenant already has one with that id, and takes it as far
// as it safely can. After any error it is safe to submit the same again.
func (r *Runner) Submit(ctx context.Context, tenant, id string, params Params) (*Operation, error) {
	if tenant == "" || id == "" {
		return nil, fmt.Errorf("%w: a tenant and an id are required", ErrInvalid)
	}
	if err := params.Validate(); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	destination, err := r.destination(params.Action())
	if err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(params)
	if err != nil {
		return nil, fmt.Errorf("encode the parameters: %w", err)
	}

	contract, now := destination.Contract(), r.Now()
	asked := &Operation{
		Tenant: tenant, ID: id, Action: contract.Action, Destination: contract.Name,
		Params: encoded, Version: contract.Version, Key: rand.Text(),
		State: Pending, Created: now, Due: now,
	}
	stored, err := r.Store.add(ctx, asked)
	if err != nil {
		return nil, err
	}
	if !stored.asksTheSame(asked) {
		return nil, ErrChanged
	}
	return r.drive(ctx, stored)
}

// Reconcile takes up every unsettled operation, and returns those that it had to leave so.
func (r *Runner) Reconcile(ctx context.Context) ([]*Operation, error) {
	open, err := r.Store.Unsettled(ctx)
	if err != nil {
		return nil, err
	}
	var left []*Operation
	var errs []error
	for _, op := range open {
		driven, err := r.drive(ctx, op)
		switch {
		case ctx.Err() != nil:
			return left, ctx.Err()
		case err != nil:
			errs = append(errs, fmt.Errorf("operation %s of %s: %w", op.ID, op.Tenant, err))
		case !driven.Settled():
			left = append(left, driven)
		}
	}
	return left, errors.Join(errs...)
}

// Learn records what the destination reported, unasked, of the operation with that key.
// Reports may repeat and come in any order, even before the answer to the request.
func (r *Runner) Learn(ctx context.Context, key string, result Result) error {
	_, err := r.Store.update(ctx, key, func(op *Operation) error {
		op.learn(r.Now(), "webhook", result)
		return nil
	})
	return err
}

func (r *Runner) destination(action string) (Destination, error) {
	for _, d := range r.Destinations {
		if d.Contract().Action == action {
			return d, nil
		}
	}
	return nil, fmt.Errorf("no destination is set up for the action %q", action)
}
