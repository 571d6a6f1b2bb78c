// Package trap holds programs in some of their system calls, until a handler in the harness has seen them.
//
// A seccomp filter reports those calls. Unlike a tracer, it leaves signals and exit statuses alone. A process can have
// only one such filter, so the clock and the sandbox share it.
package trap

import "syscall"

// Handler is given the calls that its rules select. No two handlers of a Thread may select the same call.
type Handler struct {
	Rules []Rule
	// Handle must not block for long, since the Thread's other programs may be waiting for it.
	Handle func(Call) Answer
	// Begin, if set, is told of a process that is adopted, since that starts no program.
	Begin func(pid int)
}

// Call is a system call in which a thread is held.
type Call struct {
	Thread, Number int
	Args           [6]uint64
}

// Answer says what becomes of a call. With the zero Answer, the kernel makes it.
type Answer struct {
	// Made has the call return 0, or else Errno, without the kernel's making it.
	Made  bool
	Errno syscall.Errno
}

// Refuse has a call fail.
func Refuse(errno syscall.Errno) Answer { return Answer{Made: true, Errno: errno} }

// Rule selects the calls with a number whose arguments meet all its conditions.
type Rule struct {
	Number int
	If     []Condition
}

// On returns a Rule.
func On(number int, conditions ...Condition) Rule { return Rule{number, conditions} }

// Condition is about the lower 32 bits of an argument, counted from 0.
type Condition struct {
	argument, mask, value uint32
	negated               bool
}

// Is holds if an argument has a value.
func Is(argument, value uint32) Condition { return Masked(argument, ^uint32(0), value) }

// Masked holds if some bits of an argument have a value.
func Masked(argument, mask, value uint32) Condition { return Condition{argument, mask, value, false} }

// Has holds if an argument has any of some bits.
func Has(argument, bits uint32) Condition { return Condition{argument, bits, 0, true} }

// Given holds if a pointer is not null.
func Given(argument uint32) Condition { return Has(argument, ^uint32(0)) }
