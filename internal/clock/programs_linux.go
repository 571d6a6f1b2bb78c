//go:build amd64 || arm64

package clock

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/process"
	"github.com/retrydrill/retrydrill/internal/trap"
)

// Programs moves the time of every program that is started under its Handler. It is safe for concurrent use.
type Programs struct {
	// mark finds the processes that were forked, and have started no program of their own.
	mark  process.Mark
	patch patch

	mu    sync.Mutex
	ahead time.Duration
	// started has the processes that were seen to start a program. Some have lost the mark, as after su.
	started map[int]bool
	// sleepers has the threads whose timeouts the kernel would end too late.
	sleepers   map[int]*sleeper
	timerFiles timerFiles
	// alarms has when each thread's timer sends its signal.
	alarms map[int]time.Time
	seen   map[history.Clock]bool
}

// NewPrograms makes a clock for commands that will have a mark. The caller must Close it, once they have ended.
func NewPrograms(mark process.Mark) (*Programs, error) {
	layout, err := ownLayout()
	if err != nil {
		return nil, err
	}
	p := &Programs{
		mark: mark, patch: patch{layout, rand.Uint64()}, started: map[int]bool{}, sleepers: map[int]*sleeper{},
		timerFiles: timerFiles{}, alarms: map[int]time.Time{}, seen: map[history.Clock]bool{},
	}
	return p, nil
}

// rules selects the calls that name a deadline, those that make a timer which no waiting thread shows, and that which stamps a file.
var rules = []trap.Rule{
	trap.On(unix.SYS_FUTEX, trap.Masked(1, futexCommand, futexWaitBitset), trap.Given(3)),
	trap.On(unix.SYS_CLOCK_NANOSLEEP, trap.Has(1, unix.TIMER_ABSTIME)),
	trap.On(unix.SYS_TIMERFD_CREATE),
	trap.On(unix.SYS_TIMERFD_SETTIME, trap.Has(1, unix.TFD_TIMER_ABSTIME)),
	trap.On(unix.SYS_SETITIMER, trap.Is(0, uint32(unix.ItimerReal))),
	trap.On(unix.SYS_TIMER_SETTIME),
	trap.On(unix.SYS_UTIMENSAT),
}

// Handler makes the programs of a trap.Thread these Programs.
func (p *Programs) Handler() trap.Handler {
	return trap.Handler{Rules: slices.Concat(ownRules, rules), Handle: p.handle, Begin: func(pid int) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.begin(pid)
	}}
}

func (p *Programs) handle(held trap.Call) trap.Answer {
	tid, c := held.Thread, call{number: held.Number, args: held.Args}
	p.mu.Lock()
	defer p.mu.Unlock()
	switch c.number {
	case unix.SYS_FUTEX, unix.SYS_CLOCK_NANOSLEEP:
		p.noteDeadline(tid, c)
	case unix.SYS_UTIMENSAT:
		return touch(held, p.ahead)
	case unix.SYS_TIMERFD_CREATE:
		p.timerFiles.add(tid)
	case unix.SYS_TIMERFD_SETTIME:
		return setTimerFile(tid, c, p.ahead)
	case unix.SYS_SETITIMER, unix.SYS_TIMER_SETTIME, sysAlarm:
		p.noteAlarm(tid, c)
	default:
		p.begin(tid)
	}
	return trap.Answer{}
}

func (p *Programs) begin(pid int) {
	fresh, err := p.patch.apply(pid, p.ahead)
	if p.fail(pid, err); !fresh {
		return
	}
	p.started[pid] = true
	// Every command has a shell, scripts start through env, and Python finds libraries with ldconfig.
	if name := nameOf(pid); !slices.Contains([]string{"", "sh", "env", "ldconfig", "ldconfig.real"}, name) {
		p.seen[history.Clock{Name: name}] = true
	}
}

// fail notes that a program's clock stays behind, unless the program has merely ended.
func (p *Programs) fail(pid int, err error) {
	if err == nil {
		return
	}
	if name := nameOf(pid); name != "" && errors.Is(err, fs.ErrPermission) {
		p.seen[history.Clock{Name: name, Unmoved: "retrydrill may not trace it; run retrydrill with the capability SYS_PTRACE"}] = true
	} else if name != "" && !errors.Is(err, trap.ErrGone) {
		p.seen[history.Clock{Name: name, Unmoved: fmt.Sprint("patching it failed: ", err)}] = true
	}
}

// nameOf returns nothing for a process that has ended.
func nameOf(pid int) string {
	proc, err := procfs.NewProc(pid)
	if err != nil {
		return ""
	}
	if words, _ := proc.CmdLine(); len(words) > 0 && words[0] != "" {
		return filepath.Base(words[0])
	}
	return ""
}

// Move puts the programs ahead of real time, by whole seconds. The timers that run out are fired only by Wake.
func (p *Programs) Move(ahead time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	before, earlier := p.ahead, p.sleepers
	p.ahead = ahead
	p.forgetSleepers()
	// A process may fork before it is moved, so the search goes on until it finds nothing new.
	for done, fresh := map[int]bool{}, true; fresh; {
		fresh = false
		for _, pid := range slices.Concat(p.mark.Processes(), slices.Collect(maps.Keys(p.started))) {
			if done[pid] {
				continue
			}
			done[pid] = true
			moved, err := p.patch.move(pid, ahead, func() { p.findSleepers(pid, before, earlier) })
			if p.fail(pid, err); !moved {
				delete(p.started, pid)
				continue
			}
			fresh = true
			p.timerFiles.shorten(pid, ahead-before)
		}
	}
}

// Report tells which programs have run, and which of them stay behind.
func (p *Programs) Report() []history.Clock {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.SortedFunc(maps.Keys(p.seen), history.Clock.Compare)
}

// Close must be called once.
func (p *Programs) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.forgetSleepers()
}
