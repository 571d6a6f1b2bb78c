package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"

	"github.com/retrydrill/retrydrill/internal/clock"
	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/sandbox"
	"github.com/retrydrill/retrydrill/internal/trap"
)

const askForOpen = "A drill makes duplicates wherever the target can send. If its settings name no real provider and hold no live " +
	"credentials, add network: open under target"

func (t *Target) openGuard(ctx context.Context, sealed bool) (err error) {
	target := &t.config.Target
	open := target.Network == config.OpenNetwork
	if target.Image != "" && !open {
		return errors.New("retrydrill cannot keep a container from reaching real hosts. " + askForOpen)
	}
	t.Guard, err = sandbox.NewGuard(ctx, sandbox.Options{Dir: t.shared(), Authority: t.Authority.PEM(), Open: open, Reach: target.Reachable(), Sealed: sealed})
	if err != nil {
		return fmt.Errorf("retrydrill cannot keep the target from reaching real hosts, as %w. %s", err, askForOpen)
	}
	if len(target.Port) > 0 && t.Guard.Kind != sandbox.Namespaces {
		return fmt.Errorf("replicas can share target.port only in network namespaces, and there are none (%w); have the worker listen on DRILL_PORT",
			cmp.Or(t.Guard.Weaker, errors.New("the config says network: open")))
	}
	return nil
}

func handlersOf(programs *clock.Programs) []trap.Handler {
	if programs == nil {
		return nil
	}
	return []trap.Handler{programs.Handler()}
}

// ownCell returns the worker's cell, and makes it if there is none.
func (w *Worker) ownCell() (cell *sandbox.Cell, err error) {
	routes := w.site.routes(w.given(nil))
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.cell == nil {
		if w.cell, err = w.site.sandbox.NewCell(w.Name, handlersOf(w.site.clocks.workers)...); err != nil {
			return nil, fmt.Errorf("making the worker's sandbox: %w", err)
		}
		w.cell.Lead(routes)
	}
	return w.cell, nil
}

// Dial connects to an address as the worker's programs have it.
func (w *Worker) Dial(ctx context.Context, _, address string) (net.Conn, error) {
	cell, err := w.ownCell()
	if err != nil {
		return nil, err
	}
	return cell.Dial(ctx, address)
}

// Listening returns the ports on which the worker's programs listen. It knows of none without namespaces.
func (w *Worker) Listening() []int {
	if cell, err := w.ownCell(); err == nil {
		return cell.Listening()
	}
	return nil
}

// routes leads a program's usual and shared addresses to where its variables lead.
func (s *Site) routes(given config.Variables) sandbox.Routes {
	routes := sandbox.Routes{Ports: map[int]int{}, Web: portIn(given["HTTPS_PROXY"])}
	routes.Ports[portIn(given["DRILL_SHARED_URL"])] = portIn(given["DRILL_URL"])
	for _, p := range s.target.config.Protocols() {
		for usual, variable := range p.Ports {
			routes.Ports[usual] = portIn(given[variable])
		}
		for shared, own := range p.Shared {
			routes.Ports[portIn(given[shared])] = portIn(given[own])
		}
	}
	return routes
}

// portIn reads a port, or a URL with one. It returns 0 for anything else.
func portIn(value string) int {
	if u, err := url.Parse(value); err == nil && u.Port() != "" {
		value = u.Port()
	}
	port, _ := strconv.Atoi(value)
	return port
}
