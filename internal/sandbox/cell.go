package sandbox

import (
	"context"
	"net"
	"sync"
	"syscall"
	"time"

	"github.com/retrydrill/retrydrill/internal/process"
	"github.com/retrydrill/retrydrill/internal/trap"
)

const dialTimeout = 10 * time.Second

// Cell is where one worker's programs run, or the trial's servers. It is safe for concurrent use.
type Cell struct {
	site   *Site
	worker string
	// thread is nil if the programs are started as they are.
	thread *trap.Thread
	// network is nil unless the cell has a namespace.
	network *network
	// container is set if a container holds that.
	container string

	// mu is held while a program is started, so that its routes are known before it can connect.
	mu      sync.Mutex
	byGroup map[int]Routes
	// routes are for a process that has left its group.
	routes Routes
}

// Routes lead a program's usual addresses to the harness's listeners on 127.0.0.1.
type Routes struct {
	// Ports maps a port of any host to a listener's.
	Ports map[int]int
	// Web is the port of the listener that serves the faked hosts.
	Web int
	// Named lists the ports that the program's variables name.
	Named []int
}

// NewCell makes a worker's cell. Its programs are also held for some further handlers.
func (s *Site) NewCell(worker string, handlers ...trap.Handler) (*Cell, error) {
	return s.newCell(worker, s.guard.Kind, handlers)
}

// NewServerCell makes a cell on the machine's own loopback, where the harness can reach it. The filter guards it.
func (s *Site) NewServerCell(name string, handlers ...trap.Handler) (*Cell, error) {
	if s.guard.Kind == Open {
		return s.newCell(name, Open, handlers)
	}
	return s.newCell(name, Filter, handlers)
}

func (s *Site) newCell(worker string, kind Kind, handlers []trap.Handler) (*Cell, error) {
	c := &Cell{site: s, worker: worker, byGroup: map[int]Routes{}}
	if kind != Open || len(handlers) > 0 {
		if err := c.open(kind, handlers); err != nil {
			return nil, err
		}
	}
	s.add(c)
	return c, nil
}

// Lead sets the routes of the programs that have none of their own.
func (c *Cell) Lead(routes Routes) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.routes = routes; c.container != "" {
		c.furnish(routes)
	}
}

// Start starts a process in the cell.
func (c *Cell) Start(ctx context.Context, runtime process.Runtime, spec process.Spec, routes Routes) (running process.Process, err error) {
	if spec.Network = c.container; c.container != "" {
		c.furnish(routes)
	}
	if c.thread == nil {
		return runtime.Start(ctx, spec)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.thread.Do(func() { running, err = runtime.Start(ctx, spec) })
	if group, ok := running.(interface{ Group() int }); ok {
		c.byGroup[group.Group()] = routes
	}
	return running, err
}

// Thread returns the one that starts the cell's programs.
func (c *Cell) Thread() *trap.Thread { return c.thread }

func (c *Cell) routesOf(tid int) Routes {
	group, _ := syscall.Getpgid(tid)
	c.mu.Lock()
	defer c.mu.Unlock()
	if routes, found := c.byGroup[group]; found {
		return routes
	}
	return c.routes
}

// Dial connects to an address as the cell has it. A nil Cell stands for the machine.
func (c *Cell) Dial(ctx context.Context, address string) (net.Conn, error) {
	if c == nil || c.network == nil {
		return new(net.Dialer).DialContext(ctx, "tcp", address)
	}
	return c.network.Dial(ctx, address)
}

// Listening returns the TCP ports on which the cell's own programs listen. It knows of none without a namespace.
func (c *Cell) Listening() []int {
	if c.network == nil || c.container != "" {
		return nil
	}
	return c.network.listening()
}

func (c *Cell) close() {
	if c.network != nil {
		c.network.close()
	}
	if c.thread != nil {
		c.thread.Close()
	}
}
