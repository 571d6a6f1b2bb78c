package fake_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"

	"github.com/retrydrill/retrydrill/internal/fake/faketest"
	"github.com/retrydrill/retrydrill/internal/history"
)

type phase int

const (
	begin phase = iota
	commit
	commitAndFail
	decline
	abandon
)

// step is one phase of an exchange.
type step struct {
	phase     phase
	key, text string
}

// keyState is the sequential specification of one key.
type keyState struct {
	text    string
	holders int
	// stored is the status that a replay gives; 0 while there is none.
	stored int
}

// seen is what a step shows. It is zero for a Begin that goes ahead.
type seen struct {
	outcome history.Outcome
	status  int
}

func (s specimen) repeat(k keyState, text string) seen {
	switch {
	case text == k.text:
		return seen{history.Replayed, k.stored}
	case s.mismatch == 0:
		return seen{history.Mismatched, k.stored}
	}
	return seen{history.Mismatched, s.mismatch}
}

func (s specimen) next(k keyState, in step) (keyState, seen) {
	if in.phase == begin {
		switch {
		case k.stored != 0:
			return k, s.repeat(k, in.text)
		case k.holders == 0:
			return keyState{text: in.text, holders: 1}, seen{}
		case s.inFlight != 0:
			return k, seen{history.Conflicted, s.inFlight}
		case in.text != k.text && s.mismatch != 0:
			return k, seen{history.Mismatched, s.mismatch}
		}
		k.holders++
		return k, seen{}
	}
	k.holders--
	switch {
	case in.phase == abandon:
		return k, seen{outcome: history.Dropped}
	case k.stored != 0:
		return k, s.repeat(k, in.text)
	case in.phase == decline:
		if s.storesDeclines {
			k.text, k.stored = in.text, s.declined
		}
		return k, seen{history.Declined, s.declined}
	case in.phase == commit:
		k.text, k.stored = in.text, s.success
		return k, seen{history.Committed, s.success}
	}
	k.text, k.stored = in.text, s.success
	if s.storesErrors {
		k.stored = 500
	}
	return k, seen{history.Committed, 500}
}

func (s specimen) model() porcupine.Model {
	return porcupine.Model{
		Init: func() any { return keyState{} },
		Step: func(state, input, output any) (bool, any) {
			next, want := s.next(state.(keyState), input.(step))
			return output.(seen) == want, next
		},
	}
}

// race has clients go through the same keys at once, and returns each key's steps.
func race(g *faketest.Rig, s specimen, seed uint64) map[string][]porcupine.Operation {
	var (
		mu      sync.Mutex
		steps   = map[string][]porcupine.Operation{}
		clock   atomic.Int64
		clients sync.WaitGroup
	)
	for n := range 30 {
		key := fmt.Sprint("key-", n)
		for client := range 6 {
			random := rand.New(rand.NewPCG(seed, uint64(n*6+client)))
			clients.Go(func() {
				text := []string{"a", "a", "b"}[random.IntN(3)]
				x := g.Receive(s.write(key, text))
				record := func(p phase, do func()) {
					called := clock.Add(1)
					do()
					op := porcupine.Operation{Input: step{p, key, text}, Call: called, Output: seen{x.Outcome(), x.Response().Status}, Return: clock.Add(1)}
					mu.Lock()
					defer mu.Unlock()
					steps[key] = append(steps[key], op)
				}
				record(begin, func() { x.Begin(false) })
				if x.Outcome() != "" {
					return
				}
				for range random.IntN(4) {
					runtime.Gosched()
				}
				end := commit + phase(random.IntN(4))
				record(end, map[phase]func(){
					commit: func() { x.Commit() }, commitAndFail: func() { x.CommitAndFail() }, decline: x.Decline, abandon: x.Abandon,
				}[end])
			})
		}
		clients.Wait()
	}
	return steps
}

func TestTheKeyStoreIsLinearizable(t *testing.T) {
	forEach(t, withKeys, func(t *testing.T, _ *faketest.Rig, s specimen) {
		for seed := range uint64(3) {
			for key, steps := range race(faketest.New(t, s.destination), s, seed) {
				if result := porcupine.CheckOperationsTimeout(s.model(), steps, time.Minute); result != porcupine.Ok {
					t.Fatalf("seed %d, %s: %s\n%+v", seed, key, result, steps)
				}
				commits := 0
				for _, op := range steps {
					if op.Output.(seen).outcome == history.Committed {
						commits++
					}
				}
				if commits > 1 {
					t.Fatalf("seed %d: the live key %s committed %d times", seed, key, commits)
				}
			}
		}
	})
}

func TestTheModelRefusesTwoHoldersOfOneKey(t *testing.T) {
	both := []porcupine.Operation{
		{Input: step{begin, "k", "a"}, Call: 1, Output: seen{}, Return: 3},
		{Input: step{begin, "k", "a"}, Call: 2, Output: seen{}, Return: 4},
	}
	faketest.Equal(t, "linearizable", porcupine.CheckOperations(specimens["stripe-v1"].model(), both), false)
}
