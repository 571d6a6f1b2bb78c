//go:build amd64 || arm64

package clock

import (
	"time"

	"golang.org/x/sys/unix"

	"github.com/retrydrill/retrydrill/internal/history"
)

// longestAlarm is the longest timer with a signal that is worth waiting for.
const longestAlarm = 2 * time.Minute

// noteAlarm is given a call that sets a timer which ends with a signal. Such timers keep to real time.
func (p *Programs) noteAlarm(tid int, c call) {
	const valueInTimer = 16 // after its interval
	in := time.Duration(uint32(c.args[0])) * time.Second
	switch c.number {
	case unix.SYS_SETITIMER:
		in, _ = readTime(tid, c.args[1]+valueInTimer, time.Microsecond)
	case unix.SYS_TIMER_SETTIME:
		in, _ = readTime(tid, c.args[2]+valueInTimer, time.Nanosecond)
		if c.args[1]&unix.TIMER_ABSTIME != 0 && in > 0 {
			p.seen[history.Clock{Name: nameOf(tid), Unmoved: "it gives timer_settime a deadline, which the kernel reads as real time"}] = true
		}
	}
	delete(p.alarms, tid)
	if in >= time.Second && in <= longestAlarm {
		p.alarms[tid] = time.Now().Add(in)
		p.seen[history.Clock{Name: nameOf(tid), Alarms: true}] = true
	}
}

// AwaitsSignal reports whether a timer that keeps to real time has yet to send its signal.
func (p *Programs) AwaitsSignal() bool {
	const toAct = time.Second
	p.mu.Lock()
	defer p.mu.Unlock()
	for tid, at := range p.alarms {
		if time.Since(at) < toAct && nameOf(tid) != "" {
			return true
		}
	}
	return false
}
