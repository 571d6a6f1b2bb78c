// Package sandbox keeps a target's programs from reaching any real host, and leads their usual addresses to a trial's peers.
//
// Each worker has a network namespace with only a loopback interface, so no packet can leave it. A seccomp filter reports
// each attempt to connect, and the harness connects that socket to the right one of its own listeners. Where namespaces are
// refused, the filter alone refuses whatever goes beyond loopback.
package sandbox

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"path"
	"slices"
	"strings"
)

// Kind is the guard that is in force.
type Kind string

// The kinds of guard, the strongest first.
const (
	Namespaces Kind = "namespaces"
	Filter     Kind = "filter"
	Open       Kind = "open"
)

// Options say how a run is guarded.
type Options struct {
	// Dir takes the files that stand in for the system's. Every user must be able to read it.
	Dir string
	// Authority is the certificate of the run's CA, as PEM.
	Authority []byte
	// Open asks for no guard.
	Open bool
	// Reach lists the real hosts that may be reached: names, patterns such as *.example.com, and addresses.
	Reach []string
	// Sealed also refuses the servers on the machine's own loopback.
	Sealed bool
}

// Guard is what the trials of a run share. It is safe for concurrent use.
type Guard struct {
	Kind Kind
	// Weaker says why the Kind is Filter.
	Weaker error

	options Options
	// mounts is nil without namespaces.
	mounts *mounts
	names  names
	// reachable has the addresses of Reach, for the filter, which sees no names.
	reachable []netip.Addr
}

// NewGuard finds the strongest guard that this machine allows. It fails if there is none. The caller must Close it.
func NewGuard(ctx context.Context, options Options) (*Guard, error) {
	g := &Guard{Kind: Open, options: options}
	if options.Open {
		return g, nil
	}
	if g.Weaker = g.tryNamespaces(); g.Weaker == nil {
		return g, nil
	}
	g.Close()
	g.Kind, g.mounts = Filter, nil
	site := g.NewSite(Trial{})
	defer site.Close()
	if _, err := site.NewCell(""); err != nil {
		return nil, fmt.Errorf("this system allows neither network namespaces nor a seccomp filter: %w", err)
	}
	for _, host := range options.Reach {
		found, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", host) // none for a pattern
		for _, address := range found {
			g.reachable = append(g.reachable, address.Unmap())
		}
	}
	return g, nil
}

// Close must follow that of every Site.
func (g *Guard) Close() {
	if g.mounts != nil {
		g.mounts.close()
	}
}

// reaches also takes a name for its subdomains, as NO_PROXY does.
func (g *Guard) reaches(host string) bool {
	return slices.ContainsFunc(g.options.Reach, func(pattern string) bool {
		pattern = strings.ToLower(pattern)
		match, _ := path.Match(pattern, host)
		return match || strings.HasSuffix(host, "."+strings.TrimPrefix(pattern, "."))
	})
}
