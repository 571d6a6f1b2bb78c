package trial

import (
	"context"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/result"
	"github.com/retrydrill/retrydrill/internal/target"
)

// Trial is one run of a scenario, with fresh destinations and fresh target state.
// Once something has gone wrong, its steps do nothing, and Finish tells what it was.
type Trial struct {
	run    *Run
	config *config.Config
	label  Label
	ctx    context.Context
	cancel context.CancelFunc
	began  time.Time
	random *rand.Rand
	// clean is set for the trial that has no baseline yet.
	clean bool

	// These belong to the driver.
	site               *target.Site
	plan               plan.Plan
	order              plan.Order
	members            []*member
	holds              []*trap
	withheld, settling bool
	restarts           int
	// handedOut is set once NextOperation has returned the first operation.
	handedOut bool
	// lastReached is the seq of the last arrival at a hold that a step has returned on.
	lastReached int
	outcome     *result.Trial

	destinations []*destination
	clock        clock
	// changed wakes the driver.
	changed chan struct{}
	actions sync.WaitGroup

	mu      sync.Mutex
	history history.History
	seq     int
	err     error
	doubt   string
	// recoverFailure is how recover ended in the clean trial, if it did not succeed.
	recoverFailure string
	// unread holds, for each operation, what is wrong with the state in its latest claim.
	unread  map[int]error
	traps   []*trap
	calls   []*call
	letters []*letter
	// blotter holds every spelling of the secrets; it is nil when they have changed.
	secrets, blotter []string
	// open counts the requests that are being served and are not held.
	open int
	// answered counts the attempts that have been answered, and weight the bytes of all requests.
	answered, weight int
	// stirred is when a write, a delivery, a webhook or a step last happened, and faulted when a fault last hit.
	stirred, faulted time.Time

	lagging, newConnections, storeDown bool
}

type destination struct {
	*fake.Destination
	contract *fake.Contract
}

// Begin makes a trial and runs the target's setup. The caller must Finish or Close it.
func (r *Run) Begin(ctx context.Context, label Label) *Trial {
	t := &Trial{
		run: r, config: r.Config, label: label, began: time.Now(), random: r.random(label), clean: r.Baseline.Writes == nil,
		plan:    plan.Plan{Version: plan.Version, Story: label.Story, Steps: []plan.Step{}},
		history: history.History{Setting: r.setting()},
		changed: make(chan struct{}, 1), unread: map[int]error{},
	}
	t.ctx, t.cancel = context.WithCancel(ctx)
	t.stirred, t.secrets = t.began, append(t.secrets, r.target.Secrets()...)
	t.addOperation(plan.Unrelated, 0)
	terms := target.Terms{
		APIKey:        "sk_test_" + t.token(24),
		WebhookSecret: "whsec_" + base64.StdEncoding.EncodeToString([]byte(t.token(24))),
		Retention:     t.statedRetention(),
	}
	t.history.Setting.APIKey = terms.APIKey
	for _, contract := range r.Config.Contracts {
		options := fake.Options{Now: t.now, Elapsed: t.clock.aged.get, Seed: t.random.Uint64(), WebhookSecret: terms.WebhookSecret}
		t.destinations = append(t.destinations, &destination{fake.New(contract, options), contract})
	}
	var err error
	if t.site, err = r.target.NewSite(t.ctx, terms); err != nil {
		t.fail(err)
	}
	t.setup()
	return t
}

// Close ends every worker and goroutine of the trial, and removes its state. It may be called again.
func (t *Trial) Close() {
	t.cancel()
	t.actions.Wait()
	if t.site != nil {
		if err := t.site.Close(t.clean); err != nil {
			t.fail(err)
		}
		t.site = nil
	}
	for _, m := range t.members {
		for _, front := range m.fronts {
			front.Close()
		}
		m.fronts = nil
	}
}

// fail ends the trial for a reason that is no verdict on the target's safety. The first reason is kept.
func (t *Trial) fail(err error) {
	t.locked(func() { t.failLocked(err) })
}

func (t *Trial) failLocked(err error) {
	if t.err == nil {
		t.err = err
	}
}

// going reports whether the trial can go on.
func (t *Trial) going() bool {
	return t.ctx.Err() == nil && view(t, func() bool { return t.err == nil })
}

// locked changes the shared state, and wakes the driver.
func (t *Trial) locked(change func()) {
	t.mu.Lock()
	change()
	t.mu.Unlock()
	select {
	case t.changed <- struct{}{}:
	default:
	}
}

// view reads the shared state.
func view[T any](t *Trial, read func() T) T {
	t.mu.Lock()
	defer t.mu.Unlock()
	return read()
}

// moment needs the lock.
func (t *Trial) moment() history.Moment {
	t.seq++
	return history.Moment{Seq: t.seq, Ms: float64(time.Since(t.began).Microseconds()) / 1000, Jumped: t.clock.aged.get().Seconds()}
}

// markLocked needs the lock.
func (t *Trial) markLocked(m history.Mark) {
	m.At = t.moment()
	t.history.Marks = append(t.history.Marks, m)
}

func (t *Trial) mark(kind history.MarkKind, worker, format string, args ...any) {
	t.locked(func() { t.markLocked(history.Mark{Kind: kind, Worker: worker, Text: fmt.Sprintf(format, args...)}) })
}

// stir restarts the measure of how long nothing has happened.
func (t *Trial) stir() { t.locked(func() { t.stirred = time.Now() }) }

func (t *Trial) quiet() time.Duration {
	return view(t, func() time.Duration { return time.Since(t.stirred) })
}
