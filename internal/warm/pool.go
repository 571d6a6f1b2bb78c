// Package warm makes the starts of Python programs cheap, without a change to what they do.
//
// Most of such a start is spent importing libraries. The first clean run notes which ones each command imports. A template is
// then that same command, stopped before its own first line with those libraries loaded. A later start is a fork of it, which
// takes the place of the process that the shell has started: it joins its group, its sandbox and its clock, and takes its
// variables and its files. retrydrill_warm.py does that part.
//
// A template never runs the target's own code, even where that is installed. It loads no library that reads a variable of a trial,
// or that ends up with other values than it did in the clean run. So it carries no state.
// No two processes of a trial share one. So each has its own hash seed and its own random numbers, as after a cold start.
package warm

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"sync"

	"github.com/retrydrill/retrydrill/internal/process"
)

var (
	//go:embed retrydrill_warm.py
	asking []byte
	//go:embed retrydrill_imports.py
	noting []byte
	//go:embed retrydrill_template.py
	serving []byte
)

// A trial that starts a command more often than mostAlike gets cold starts. Each template takes the memory of a worker.
const mostAlike, mostTemplates = 4, 24

// Starter starts a template, with the right to enter a worker's namespace.
type Starter func(context.Context, process.Spec) (process.Process, error)

// Pool has the templates of a run. It is safe for concurrent use, and a nil Pool makes every start cold.
type Pool struct {
	dir      string
	start    Starter
	listener *net.UnixListener
	running  sync.WaitGroup

	mu sync.Mutex
	// offers has the commands that may be started warm, by their process groups.
	offers    map[int]*Command
	programs  map[string]*program
	templates []*template
	// prepared ends the noting of imports, and off all warm starts.
	prepared, off bool
	forks         int
}

// Open writes the Python modules to a folder that is on the workers' PYTHONPATH, and listens there. The caller must Close the Pool.
func Open(dir string, start Starter) (*Pool, error) {
	folder, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	p := &Pool{dir: dir, start: start, offers: map[int]*Command{}, programs: map[string]*program{}}
	// The folder's own path may be too long for a socket.
	if p.listener, err = net.ListenUnix("unixpacket", &net.UnixAddr{Name: fmt.Sprintf("/proc/self/fd/%d/warm", folder.Fd())}); err != nil {
		return nil, err
	}
	p.listener.SetUnlinkOnClose(false)
	p.running.Go(p.accept)
	err = errors.Join(
		os.WriteFile(filepath.Join(dir, "retrydrill_warm.py"), asking, 0o644),
		os.WriteFile(filepath.Join(dir, "retrydrill_imports.py"), noting, 0o644),
		os.WriteFile(filepath.Join(dir, "retrydrill_template.py"), serving, 0o644),
	)
	if err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// Prepare starts a template for each command that was seen to import enough. It does not wait for them.
func (p *Pool) Prepare() {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.prepared = true
	for _, known := range p.programs {
		if known.templates == nil && known.isHeavy() {
			p.addTemplate(known)
		}
	}
}

// Observe has the imports of new commands noted again, until the next Prepare.
func (p *Pool) Observe() {
	if p != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.prepared = false
	}
}

// Await returns once each template is ready or has failed.
func (p *Pool) Await(ctx context.Context) {
	if p == nil {
		return
	}
	p.mu.Lock()
	templates := p.templates
	p.mu.Unlock()
	for _, t := range templates {
		select {
		case <-t.settled:
		case <-ctx.Done():
		}
	}
}

// Forks counts the warm starts so far.
func (p *Pool) Forks() int {
	if p == nil {
		return 0
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.forks
}

// TurnOff makes every later start cold.
func (p *Pool) TurnOff() {
	if p != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.off = true
	}
}

// Close must follow the end of every trial.
func (p *Pool) Close() {
	if p == nil {
		return
	}
	p.TurnOff()
	p.listener.Close()
	for _, t := range p.templates {
		t.process.Close()
	}
	p.running.Wait()
}
