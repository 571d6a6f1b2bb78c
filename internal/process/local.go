package process

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"sync"
	"sync/atomic"
	"syscall"
)

// Local runs commands through sh, each in a process group of its own.
type Local struct {
	Dir     string
	Janitor *Janitor

	// groups has the ids of the groups that are open.
	groups       sync.Map
	environments environments
}

type group struct {
	local   *Local
	id      int
	mark    Mark
	stdin   io.WriteCloser
	outputs []*output
	exited  chan struct{}
	exit    Exit
	// empty is set once the group was seen to have no member: from then on its id may be someone else's.
	empty   atomic.Bool
	closing sync.Once
}

// Start implements Runtime.
func (l *Local) Start(_ context.Context, spec Spec) (Process, error) {
	words := shell(spec.Mark.command() + spec.Command)
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir, cmd.Env = l.Dir, spec.Env
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	g := &group{local: l, mark: spec.Mark, exited: make(chan struct{})}
	if err := g.start(cmd, spec); err != nil {
		for _, out := range g.outputs {
			out.close()
		}
		return nil, fmt.Errorf("starting %q: %w", spec.Command, err)
	}
	g.id = cmd.Process.Pid
	l.groups.Store(g.id, true)
	l.Janitor.tell('+', g.id)
	go func() {
		defer close(g.exited)
		awaitExit(g.id)
		_ = cmd.Wait() // the state tells the rest
		if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
			g.exit.Signal = status.Signal()
		} else {
			g.exit.Code = status.ExitStatus()
		}
		_ = g.Signal(0)
		g.Flush()
	}()
	return g, nil
}

func (g *group) Flush() {
	for _, out := range g.outputs {
		out.drain()
	}
}

func (g *group) start(cmd *exec.Cmd, spec Spec) (err error) {
	for _, to := range []io.Writer{spec.Stdout, spec.Stderr} {
		out, err := newOutput(to)
		if err != nil {
			return err
		}
		defer out.child.Close()
		g.outputs = append(g.outputs, out)
	}
	cmd.Stdout, cmd.Stderr = g.outputs[0].child, g.outputs[1].child
	if spec.Interactive {
		if g.stdin, err = cmd.StdinPipe(); err != nil {
			return err
		}
	}
	return cmd.Start()
}

func (g *group) Signal(signal syscall.Signal) error {
	// kill fails only when no member is left to signal, or none that is ours.
	if !g.empty.Load() && syscall.Kill(-g.id, signal) != nil {
		g.empty.Store(true)
	}
	return nil
}

// Group returns the id of the process group.
func (g *group) Group() int { return g.id }

func (g *group) Exited() <-chan struct{} { return g.exited }
func (g *group) Exit() Exit              { return g.exit }
func (g *group) Stdin() io.WriteCloser   { return g.stdin }

func (g *group) Look() Look {
	_ = g.Signal(0) // finds out whether the group is empty
	if g.empty.Load() {
		return Look{}
	}
	return lookAtGroup(g.id, g.mark)
}

func (g *group) Close() {
	g.closing.Do(func() {
		_ = g.Signal(syscall.SIGKILL) // ends stopped processes too
		<-g.exited
		untilGone(func() bool { return !g.Look().Alive() })
		for _, out := range g.outputs {
			out.close()
		}
		g.empty.Store(true)
		g.local.groups.Delete(g.id)
		g.local.Janitor.tell('-', g.id)
	})
}
