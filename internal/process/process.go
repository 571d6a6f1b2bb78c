// Package process starts process groups and containers, signals them, and leaves none behind.
package process

import (
	"context"
	"io"
	"syscall"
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
}

// Process is a command and all of its children.
type Process interface {
	// Signal sends SIGKILL, SIGTERM, SIGSTOP or SIGCONT to them all.
	Signal(syscall.Signal) error
	// Exited is closed once the command has ended and all that it printed has been written.
	Exited() <-chan struct{}
	// Exit is valid after Exited.
	Exit() Exit
	// Activity looks at the command and its children.
	Activity() Activity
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

// Activity is what a look at a Process shows. A larger one outweighs a smaller.
type Activity int

// The activities.
const (
	Gone   Activity = iota
	Asleep          // every thread is blocked: on a lock, a socket or a timer
	Opaque          // alive; this system does not show more
	Busy            // some thread runs or wants to, so a loaded CPU is not mistaken for waiting
)
