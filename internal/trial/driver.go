package trial

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/gate"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/redact"
	"github.com/retrydrill/retrydrill/internal/rest"
	"github.com/retrydrill/retrydrill/internal/result"
	"github.com/retrydrill/retrydrill/internal/target"
)

// try says how a trial is played this time.
type try struct {
	// n counts from 0.
	n int
	// careful stops a worker whose request is held while the others run, so that its client cannot give up.
	careful bool
	// shortRetention gives keys the life that clock: real can wait out.
	shortRetention bool
	// clean is set for a run that is made to learn from.
	clean bool
	// cold keeps it from warm starts. What the runs of one template have in common must not be learned as the rule.
	cold bool
	// learnsLater has a clean run go on for two days of the target's time.
	learnsLater bool
	// migrating is set for the run of target.migrate, which comes before any setup.
	migrating bool
	// preparesFirst runs target.prepare for every operation before any other step.
	preparesFirst bool
	// operation has what is given of the first operation.
	operation history.Operation
}

// driver plays one try of a trial. Other goroutines use only its recorder, gates, secrets, captures and invitations, so it has no lock.
type driver struct {
	ctx    context.Context
	cancel context.CancelFunc
	run    *Run
	config *config.Config
	limits rest.Limits
	try    try
	random *rand.Rand
	// clean is set for a run that is made to learn from, and so expects nothing.
	clean bool

	record  *history.Recorder
	secrets *redact.Secrets
	gates   *gate.Gates
	peers   []peer.Peer
	site    *target.Site

	workers      roster
	calls        calls
	holds        holds
	surroundings surroundings
	clock        clock
	watch        watch
	ahead        lookahead
	own          ownEffects
	preparation  preparation
	captures     captures
	payer        payer
	invitations  invitations

	settling, interrupted bool
	// hungUp is when a caller last dropped its connection without a reply; the zero Time if none has.
	hungUp time.Time
	// recoverFailure is how recover last ended without success.
	recoverFailure string
	// statusLooksUp is set once a status has made a look-up, just before the payer paid.
	statusLooksUp bool
}

// newDriver makes fresh peers and target state, and runs the target's setup. The caller must close it.
func (r *Run) newDriver(ctx context.Context, label Label, try try) *driver {
	d := &driver{
		run: r, config: r.Config, limits: r.limits(), try: try, random: r.random(label, try.n),
		clean: try.clean, clock: clock{config: r.Config, shortRetention: try.shortRetention},
	}
	d.ctx, d.cancel = context.WithCancel(ctx)
	terms := target.Terms{
		APIKey:        "sk_test_" + d.token(24),
		WebhookSecret: cmp.Or(r.Config.Target.Webhook.Secret, "whsec_"+base64.StdEncoding.EncodeToString([]byte(d.token(24)))),
		Retention:     d.clock.statedRetention(),
	}
	setting := r.setting(label, d.clean)
	setting.APIKey = terms.APIKey
	d.record = history.NewRecorder(setting, d.clock.aged.get)
	d.secrets = redact.New(append([]string{terms.APIKey}, r.target.Secrets()...)...)
	d.gates = gate.New(d.ctx, d.record, d.secrets, r.Config.MaxAttempts, r.Known.statements())
	d.gates.ExpectLater(r.Known.Later)
	d.watch = watch{
		ctx: d.ctx, record: d.record, workers: &d.workers, began: time.Now(), load: r.options.Load,
		urgent: func() bool { return d.newlyHeld(d.gates.Look()) },
	}
	d.openPeers(terms)
	d.payer = payer{record: d.record, shops: peersAs[peer.Payable](d)}
	d.addOperation(plan.Unrelated, 0)
	d.setup()
	return d
}

// failOn ends the trial if there is an error, which is then no verdict on the target's safety.
func (d *driver) failOn(err error) {
	if err != nil && d.ctx.Err() == nil {
		d.record.Fail(err)
	}
}

// going reports whether the trial can go on.
func (d *driver) going() bool { return d.watch.going() }

// shows answers a yes-or-no question about the history so far.
func (d *driver) shows(question func(*history.History) bool) bool {
	return history.Ask(d.record, question)
}

// finish settles and closes the trial.
func (d *driver) finish() {
	if len(d.delivered()) == 0 {
		d.record.Mark(history.Doubt, "", "No operation was delivered, so the trial shows nothing.")
	}
	d.settle()
	if d.ctx.Err() != nil && !d.shows(func(h *history.History) bool { return h.FirstMark(history.Settled).Happened() }) {
		d.interrupted = true
		d.record.Fail(errors.New("the trial was interrupted"))
	}
	d.close()
}

// close ends every worker and goroutine, and removes the target's state. It may be called again.
func (d *driver) close() {
	d.cancel()
	d.calls.await()
	for _, w := range d.workers.all {
		w.Stop()
	}
	for _, p := range d.peers {
		p.Close()
	}
	if d.site != nil {
		d.recordClocks()
		if err := d.site.Close(d.clean || d.try.migrating); err != nil {
			d.record.Fail(err)
		}
		d.site = nil
	}
}

// stored returns the history of a closed trial, as a report has it.
func (d *driver) stored() *history.History {
	h := d.record.Final()
	d.secrets.History(h)
	return new(*h) // a copy, which does not keep the driver alive
}

func (d *driver) logs() (logs []result.Log) {
	for _, w := range d.workers.all {
		if text := w.Log.String(); strings.TrimSpace(text) != "" {
			logs = append(logs, result.Log{Worker: w.Name, Text: d.secrets.Text(text)})
		}
	}
	return logs
}
