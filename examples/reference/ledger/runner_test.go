package ledger

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

type amount int

func (amount) Action() string { return "pay" }

func (a amount) Validate() error {
	if a <= 0 {
		return errors.New("not positive")
	}
	return nil
}

// script answers sends in order, repeating its last answer, and all look-ups alike.
type script struct {
	contract   Contract
	sends      []Outcome
	find       Outcome
	duringSend func()
	duringFind func()

	mu   sync.Mutex
	keys []string
}

func (s *script) Contract() Contract {
	contract := s.contract
	contract.Action = "pay"
	return contract
}

func (s *script) Send(_ context.Context, op *Operation) Result {
	s.mu.Lock()
	outcome := s.sends[min(len(s.keys), len(s.sends)-1)]
	s.keys = append(s.keys, op.Key)
	s.mu.Unlock()
	if s.duringSend != nil {
		s.duringSend()
	}
	return Result{Outcome: outcome, Receipt: "sent", Detail: string(outcome)}
}

func (s *script) Find(context.Context, *Operation) Result {
	if s.duringFind != nil {
		s.duringFind()
	}
	return Result{Outcome: s.find, Receipt: "found", Detail: string(s.find)}
}

var keyed, keyless = Contract{KeyLife: 23 * time.Hour}, Contract{}

// newRunner returns a runner on a fresh database, and a way to move its clock.
func newRunner(t *testing.T, d Destination) (*Runner, func(time.Duration)) {
	t.Helper()
	store, err := Open(filepath.Join(t.TempDir(), "a ledger?.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { store.Close() })
	if err := store.Migrate(t.Context()); err != nil {
		t.Fatal(err)
	}
	var offset atomic.Int64
	return &Runner{
		Store:        store,
		Destinations: []Destination{d},
		Now:          func() time.Time { return time.Now().Add(time.Duration(offset.Load())) },
		Policy: Policy{
			Timeout: time.Minute, Patience: 5 * time.Minute,
			Backoff: time.Millisecond, MaxBackoff: time.Millisecond,
			Tries: 3, MaxAttempts: 5,
		},
	}, func(d time.Duration) { offset.Add(int64(d)) }
}

func submit(t *testing.T, r *Runner) *Operation {
	t.Helper()
	op, err := r.Submit(t.Context(), "acme", "order-1", amount(100))
	if err != nil {
		t.Fatal(err)
	}
	return op
}

func expect(t *testing.T, op *Operation, s *script, state State, sends int) {
	t.Helper()
	if op.State != state || len(s.keys) != sends || len(op.Attempts) != sends {
		t.Errorf("%s after %d sends (%d stored); want %s after %d", op.State, len(s.keys), len(op.Attempts), state, sends)
	}
	if slices.ContainsFunc(s.keys, func(key string) bool { return key != op.Key }) {
		t.Errorf("sent the keys %q; want only %q", s.keys, op.Key)
	}
}

func TestOneSubmission(t *testing.T) {
	for name, test := range map[string]struct {
		script *script
		state  State
		sends  int
	}{
		"a look-up spares the resend":          {&script{contract: keyed, sends: []Outcome{Unclear}, find: Done}, Confirmed, 1},
		"a live key needs no look-up":          {&script{contract: keyed, sends: []Outcome{Unclear, Done}, find: Unclear}, Confirmed, 2},
		"silence is not failure":               {&script{contract: keyed, sends: []Outcome{Unclear}, find: Absent}, Unknown, 3},
		"a decline ends earlier doubt":         {&script{contract: keyed, sends: []Outcome{Unclear, Declined}, find: Absent}, Failed, 2},
		"a refusal does not end earlier doubt": {&script{contract: keyed, sends: []Outcome{Unclear, Refused}, find: Absent}, Unknown, 3},
		"a refusal without doubt is failure":   {&script{contract: keyed, sends: []Outcome{Refused}}, Failed, 1},
		"no key, no resend while in doubt":     {&script{contract: keyless, sends: []Outcome{Unclear}, find: Absent}, Unknown, 1},
		"no key, but nothing was taken":        {&script{contract: keyless, sends: []Outcome{Deferred, Done}}, Confirmed, 2},
		"throttled throughout":                 {&script{contract: keyless, sends: []Outcome{Deferred}}, Pending, 3},
	} {
		t.Run(name, func(t *testing.T) {
			r, _ := newRunner(t, test.script)
			expect(t, submit(t, r), test.script, test.state, test.sends)
		})
	}
}

func TestResumingAfterDoubt(t *testing.T) {
	const day = 25 * time.Hour
	for name, test := range map[string]struct {
		before, duringFind time.Duration
		find               Outcome
		version            int
		state              State
		sends              int
	}{
		"old key, found":               {before: day, find: Done, state: Confirmed, sends: 3},
		"old key, absent":              {before: day, find: Absent, state: Confirmed, sends: 4},
		"old key, look-ups down":       {before: day, find: Unclear, state: Unknown, sends: 3},
		"frozen during the look-up":    {duringFind: day, find: Absent, state: Unknown, sends: 3},
		"the request's format changed": {find: Absent, version: 1, state: Unknown, sends: 3},
	} {
		t.Run(name, func(t *testing.T) {
			s := &script{contract: keyed, sends: []Outcome{Unclear, Unclear, Unclear, Done}, find: Unclear}
			r, advance := newRunner(t, s)
			submit(t, r)
			advance(test.before)
			s.find, s.contract.Version, s.duringFind = test.find, test.version, func() { advance(test.duringFind) }
			expect(t, submit(t, r), s, test.state, test.sends)
		})
	}
}

func TestAttemptsAreBoundedForLife(t *testing.T) {
	for outcome, state := range map[Outcome]State{Deferred: Failed, Unclear: Unknown} {
		s := &script{contract: keyed, sends: []Outcome{outcome}, find: Absent}
		r, _ := newRunner(t, s)
		submit(t, r)
		submit(t, r)
		expect(t, submit(t, r), s, state, r.Policy.MaxAttempts)
	}
}

func TestAnExpiredLeaseProvesNothing(t *testing.T) {
	s := &script{contract: keyless, sends: []Outcome{Done}, find: Unclear}
	r, advance := newRunner(t, s)
	s.duringSend = func() {
		s.duringSend = nil
		advance(time.Hour)
		expect(t, submit(t, r), s, Unknown, 1)
	}
	expect(t, submit(t, r), s, Confirmed, 1)
}

func TestAWebhookOutranksTheLostResponseThatFollowsIt(t *testing.T) {
	s := &script{contract: keyless, sends: []Outcome{Unclear}}
	r, _ := newRunner(t, s)
	s.duringSend = func() {
		if err := r.Learn(t.Context(), s.keys[0], Result{Outcome: Done, Receipt: "reported"}); err != nil {
			t.Error(err)
		}
	}
	op := submit(t, r)
	expect(t, op, s, Confirmed, 1)
	if op.Receipt != "reported" {
		t.Errorf("the receipt is %q", op.Receipt)
	}
}

func TestRacingWorkersSendOnce(t *testing.T) {
	s := &script{contract: keyless, sends: []Outcome{Done}}
	r, _ := newRunner(t, s)
	var workers sync.WaitGroup
	for range 8 {
		workers.Go(func() {
			if _, err := r.Submit(t.Context(), "acme", "order-1", amount(100)); err != nil {
				t.Error(err)
			}
		})
	}
	workers.Wait()
	expect(t, submit(t, r), s, Confirmed, 1)
}

func TestBadRequestsSendNothing(t *testing.T) {
	s := &script{contract: keyed, sends: []Outcome{Done}}
	r, _ := newRunner(t, s)
	submit(t, r)
	for params, want := range map[amount]error{200: ErrChanged, 0: ErrInvalid} {
		if _, err := r.Submit(t.Context(), "acme", "order-1", params); !errors.Is(err, want) {
			t.Errorf("amount %d: got %v, want %v", params, err, want)
		}
	}
	expect(t, submit(t, r), s, Confirmed, 1)
}
