package clock

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/retrydrill/retrydrill/internal/history"
)

// Programs is the Clock of every program that a trial's commands run on this machine. Each is inspected as it starts.
type Programs struct {
	ways     Ways
	faketime Faketime
	// watch is nil if this system has none.
	watch *watch

	mu      sync.Mutex
	ahead   time.Duration
	patches []*patch
	seen    map[history.Clock]bool
}

// inspector is given a process that is held at its start. What it learns is true only if the process is still held afterwards.
type inspector func(pid int, stillHeld func() bool)

// NewPrograms keeps libfaketime's offset in a file. The caller must Close it, once the programs have ended.
func NewPrograms(ways Ways, file string) (*Programs, error) {
	p := &Programs{ways: ways, faketime: Faketime{ways.library, file}, seen: map[history.Clock]bool{}}
	if err := p.faketime.Set(0); err != nil {
		return nil, err
	}
	var err error
	if p.watch, err = newWatch(p.inspect); err != nil {
		p.seen[history.Clock{Name: "the target's programs", Unmoved: "they cannot be seen as they start: " + err.Error()}] = true
	}
	return p, nil
}

// Variables returns what the programs need in their environment.
func (p *Programs) Variables() map[string]string {
	if p.faketime.Library == "" {
		return nil
	}
	return p.faketime.Variables()
}

// Launch runs a function that starts a process on its own goroutine. That process and its descendants are among the Programs.
func (p *Programs) Launch(start func()) {
	if p.watch == nil {
		start()
		return
	}
	p.watch.launch(start)
}

func (p *Programs) inspect(pid int, stillHeld func() bool) {
	program, err := readProgram(pid)
	if program.ignoresTime() {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case err != nil:
	case program.isGo:
		err = p.patchGo(program)
	default:
		err = program.follows(p.faketime, p.ways.dynamic)
	}
	clock := history.Clock{Name: program.name}
	if err != nil {
		clock.Unmoved = err.Error()
	}
	if stillHeld() {
		p.seen[clock] = true
	}
}

func (p *Programs) patchGo(program program) error {
	if p.ways.golang != nil {
		return p.ways.golang
	}
	patch, err := program.patch(p.ahead)
	if patch != nil {
		p.setPatches() // lets go of those that have ended
		p.patches = append(p.patches, patch)
	}
	return err
}

func (p *Programs) setPatches() {
	p.patches = slices.DeleteFunc(p.patches, func(patch *patch) bool {
		ended := !patch.set(p.ahead)
		if ended {
			patch.memory.Close()
		}
		return ended
	})
}

// Set implements Clock.
func (p *Programs) Set(_ context.Context, ahead time.Duration) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.ahead = ahead
	p.setPatches()
	return p.faketime.Set(ahead)
}

// Report implements Clock.
func (p *Programs) Report() []history.Clock {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.SortedFunc(maps.Keys(p.seen), history.Clock.Compare)
}

// Close must be called once.
func (p *Programs) Close() {
	if p.watch != nil {
		p.watch.close()
	}
	for _, patch := range p.patches {
		patch.memory.Close()
	}
}
