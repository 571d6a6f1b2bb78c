//go:build amd64 || arm64

package clock

import (
	"slices"

	"golang.org/x/sys/unix"
)

// The places in seccomp_data of a call's number and its architecture.
const numberAt, architectureAt = 0, 4

// argumentAt is the place of the lower half of an argument. The upper half follows.
func argumentAt(n uint32) uint32 { return 16 + 8*n }

// condition holds if some bits at a place have a value or, if it is negated, have not.
type condition struct {
	at, mask, value uint32
	negated         bool
}

func is(at, value uint32) condition { return condition{at: at, mask: ^uint32(0), value: value} }
func has(at, bits uint32) condition { return condition{at: at, mask: bits, negated: true} }

// rule selects the calls for which all its conditions hold.
type rule []condition

var waitsUntil = condition{at: argumentAt(1), mask: futexCommand, value: futexWaitBitset}

// rules selects the calls that name a deadline, and those that make a timer which no waiting thread shows.
var rules = []rule{
	{is(numberAt, unix.SYS_FUTEX), waitsUntil, has(argumentAt(3), ^uint32(0))},
	{is(numberAt, unix.SYS_CLOCK_NANOSLEEP), has(argumentAt(1), unix.TIMER_ABSTIME)},
	{is(numberAt, unix.SYS_TIMERFD_CREATE)},
	{is(numberAt, unix.SYS_TIMERFD_SETTIME), has(argumentAt(1), unix.TFD_TIMER_ABSTIME)},
	{is(numberAt, unix.SYS_SETITIMER), is(argumentAt(0), uint32(unix.ItimerReal))},
	{is(numberAt, unix.SYS_TIMER_SETTIME)},
}

// filter returns a BPF program that reports the calls which a rule selects, and allows all others.
func filter() (program []unix.SockFilter) {
	for _, r := range slices.Concat(ownRules, rules) {
		r = slices.Concat(rule{is(architectureAt, architecture)}, r)
		for i, c := range r {
			test := unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: c.value}
			if toNextRule := uint8(3*(len(r)-i) - 2); c.negated {
				test.Jt = toNextRule
			} else {
				test.Jf = toNextRule
			}
			program = append(program,
				unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: c.at},
				unix.SockFilter{Code: unix.BPF_ALU | unix.BPF_AND | unix.BPF_K, K: c.mask}, test)
		}
		program = append(program, unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_USER_NOTIF})
	}
	return append(program, unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW})
}
