package trial

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/retrydrill/retrydrill/internal/draw"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/target"
)

// playFirst makes the first clean run. It makes it again if that shows a server to wait for, or the need for a payer.
func (r *Run) playFirst(ctx context.Context, label Label) *cleanRun {
	r.target.Warm.Observe()
	first := r.playClean(ctx, label, try{cold: true})
	if first.err != nil && first.foundServer { // the delivery may have come before it listened
		first = r.playClean(ctx, label, try{cold: true})
	}
	if first.err == nil || first.needsPayer {
		r.target.Warm.Prepare()
	}
	if !first.needsPayer || ctx.Err() != nil {
		return first
	}
	r.payer = true
	// The operation gets new ids, in case the target keeps state outside the trial.
	first = r.playClean(ctx, label, try{operation: draw.Operation(r.random(label, 1), history.Params{}), cold: true})
	if first.err != nil {
		first.err = fmt.Errorf("%w\nretrydrill played the payer, because a reply left a payment to the customer. "+
			"If no customer pays there, set payer: false on the destination", first.err)
	}
	return first
}

// invitations are the parts of a clean run's replies that asked a customer to pay while the payer was off.
type invitations struct {
	mu    sync.Mutex
	shown []string
}

func (d *driver) noteInvitations(reply target.Reply) {
	if !d.clean {
		return
	}
	d.invitations.mu.Lock()
	defer d.invitations.mu.Unlock()
	for _, p := range peersAs[peer.Payable](d) {
		for _, invitation := range p.Invitations(seenByCustomer(reply)) {
			if !slices.Contains(d.invitations.shown, invitation) {
				d.invitations.shown = append(d.invitations.shown, invitation)
			}
		}
	}
}

// invitationIsOpen reports whether something that a reply asked the customer to pay is still unpaid. Ask it once the
// run has settled: a target may show an object first, and pay it by itself later.
func (d *driver) invitationIsOpen() bool {
	d.invitations.mu.Lock()
	defer d.invitations.mu.Unlock()
	shown := strings.Join(d.invitations.shown, "\n")
	return slices.ContainsFunc(peersAs[peer.Payable](d), func(p peer.Payable) bool { return len(p.Invitations(shown)) > 0 })
}
