// Package process starts process groups and containers, signals them, and leaves none behind.
package process

import (
	"context"
	"io"
	"syscall"
	"time"
)

// Runtime starts processes, on this machine or in containers.
type Runtime interface {
	Start(ctx context.Context, spec Spec) (Process, error)
}

// Spec says what to start.
type Spec struct {
	Command string
	Env     []string
	// Mounts are the folders that the process needs; a container gets them at the same paths.
	Mounts         []string
	Stdout, Stderr io.Writer
	// Interactive gives the process a standard input.
	Interactive bool
	// Network names the container whose network a container joins. Without one, it has the machine's.
	Network string
	// Mark is put on a process on this machine. A container takes its daemons with it.
	Mark Mark
}

// shell returns the words that run a command. SIGTERM would end a plain shell at once, and hide how the program
// that it runs goes on to end. This one waits for that program, and ends as it does.
func shell(command string) []string { return []string{"/bin/sh", "-c", "trap exit TERM; " + command} }

// Process is a command and all of its children.
type Process interface {
	// Signal sends SIGKILL, SIGTERM, SIGSTOP or SIGCONT to them all.
	Signal(syscall.Signal) error
	// Exited is closed once the command has ended and all that it printed has been written.
	Exited() <-chan struct{}
	// Flush returns once all that it has printed so far has been written, where that can be known.
	Flush()
	// Exit is valid after Exited.
	Exit() Exit
	// Look tells what the command and its children are doing.
	Look() Look
	// Stdin is nil unless the process is interactive.
	Stdin() io.WriteCloser
	// Close kills whatever is left and waits for it. It must be called.
	Close()
}

// Exit is how a command ended.
type Exit struct {
	Code int
	// Signal is set if that ended it.
	Signal syscall.Signal
}

// Look is what some processes are doing at one instant.
type Look struct {
	Activity Activity
	// CPU is how long they have run so far, where the system shows that.
	CPU time.Duration
}

// With joins two looks.
func (l Look) With(other Look) Look { return Look{max(l.Activity, other.Activity), l.CPU + other.CPU} }

// Alive reports whether any process is left.
func (l Look) Alive() bool { return l.Activity != Gone }

// Activity sorts what processes can be doing. A larger one outweighs a smaller.
type Activity int

// The activities.
const (
	Gone   Activity = iota
	Asleep          // every thread is blocked: on a lock, a socket or a timer
	Opaque          // alive; this system does not show more
	Busy            // some thread runs or wants to, so a loaded CPU is not mistaken for waiting
)
