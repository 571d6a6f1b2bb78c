package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"

	"github.com/retrydrill/retrydrill/internal/clock"
	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/process"
	"github.com/retrydrill/retrydrill/internal/sandbox"
	"github.com/retrydrill/retrydrill/internal/trap"
)

const askForOpen = "A drill makes duplicates wherever the target can send. If its settings name no real provider and hold no live " +
	"credentials, add network: open under target"

func (t *Target) openGuard(ctx context.Context, sealed bool) (err error) {
	target := &t.config.Target
	open := target.Network == config.OpenNetwork
	if target.Image != "" && len(target.Reachable()) > 0 && !open {
		return errors.New("a container cannot be let through to only some hosts, as reach and NO_PROXY ask. " + askForOpen)
	}
	t.Guard, err = sandbox.NewGuard(ctx, sandbox.Options{Dir: t.shared(), Authority: t.Authority.PEM(), Open: open, Reach: target.Reachable(), Sealed: sealed})
	if err != nil {
		return fmt.Errorf("retrydrill cannot keep the target from reaching real hosts, as %w. %s", err, askForOpen)
	}
	if len(target.Port) > 0 && t.Guard.Kind != sandbox.Namespaces && (open || target.Image == "") {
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
func (w *Worker) ownCell(ctx context.Context) (cell *sandbox.Cell, err error) {
	routes := w.site.routes(w.given(nil))
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.cell == nil {
		if image := w.site.target.image; image != nil {
			w.cell, err = w.site.sandbox.NewContainerCell(ctx, w.Name, image)
		} else {
			w.cell, err = w.site.sandbox.NewCell(w.Name, handlersOf(w.site.clocks.workers)...)
		}
		if err != nil {
			return nil, fmt.Errorf("making the worker's sandbox: %w", err)
		}
		w.cell.Lead(routes)
	}
	return w.cell, nil
}

// Dial connects to an address as the worker's programs have it.
func (w *Worker) Dial(ctx context.Context, _, address string) (net.Conn, error) {
	cell, err := w.ownCell(ctx)
	if err != nil {
		return nil, err
	}
	return cell.Dial(ctx, address)
}

// Listening returns the ports on which the worker's programs listen. It knows of none without namespaces.
func (w *Worker) Listening() []int {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.cell == nil {
		return nil
	}
	return w.cell.Listening()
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
	for name, value := range given {
		if strings.Contains(value, "127.0.0.1:") || (strings.HasPrefix(name, "DRILL_") && strings.HasSuffix(name, "_PORT")) {
			routes.Named = append(routes.Named, portIn(value))
		}
	}
	delete(routes.Ports, 0)
	return routes
}

// portIn reads a port, or an address or a URL with one. It returns 0 for anything else.
func portIn(value string) int {
	if u, err := url.Parse(value); err == nil && u.Port() != "" {
		value = u.Port()
	}
	port, _ := strconv.Atoi(strings.TrimPrefix(value, "127.0.0.1:"))
	return port
}

// serverCell returns the cell for one of the trial's servers. Those on this machine share one.
func (s *Site) serverCell(ctx context.Context, source serviceSource) (_ *sandbox.Cell, err error) {
	if _, local := source.runtime.(*process.Local); source.image != nil || !local {
		return s.sandbox.NewContainerCell(ctx, history.SetupWorker, cmp.Or(source.image, s.target.image))
	}
	if s.movesServer(source) && s.clocks.servers == nil {
		if s.clocks.servers, err = clock.NewPrograms(s.mark); err != nil {
			return nil, err
		}
	}
	if s.servers == nil {
		s.servers, err = s.sandbox.NewServerCell(history.SetupWorker, handlersOf(s.clocks.servers)...)
	}
	return s.servers, err
}
