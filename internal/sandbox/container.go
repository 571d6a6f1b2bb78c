package sandbox

import (
	"context"
	"fmt"

	"github.com/retrydrill/retrydrill/internal/process"
	"github.com/retrydrill/retrydrill/internal/wire"
)

// NewContainerCell makes a cell for containers. The image only has to exist: nothing of it is run.
func (s *Site) NewContainerCell(ctx context.Context, worker string, image *process.Image) (*Cell, error) {
	c := &Cell{site: s, worker: worker}
	if s.guard.Kind != Open {
		if err := c.openKept(ctx, image); err != nil {
			return nil, fmt.Errorf("making a network for containers: %w", err)
		}
	}
	s.add(c)
	return c, nil
}

// Container names the one whose network the cell's containers join. It is empty if they use the machine's.
func (c *Cell) Container() string { return c.container }

// furnish opens the ports on 127.0.0.1 that a container may use, as nothing reports its attempts to connect.
// A port that cannot be opened is in use by the container itself.
func (c *Cell) furnish(routes Routes) {
	for at, port := range routes.Ports {
		_, _ = wire.Extend(port, c.network, at)
	}
	for _, at := range routes.Named {
		if _, led := routes.Ports[at]; led {
			continue
		}
		if found, _ := wire.Extend(at, c.network, at); !found && c.site.owns(at) {
			if relay, err := c.site.relayTo(exit{nil, fmt.Sprint("127.0.0.1:", at)}); err == nil {
				_, _ = wire.Extend(relay, c.network, at)
			}
		}
	}
}

// Expose returns an address at which the harness reaches a port of the cell. In a container's cell, that is a relay,
// which takes a connection and closes it if nothing listens behind it.
func (c *Cell) Expose(port string) (address string, _ error) {
	address = "127.0.0.1:" + port
	if c.network == nil {
		return address, nil
	}
	relay, err := c.site.relayTo(exit{c, address})
	return fmt.Sprint("127.0.0.1:", relay), err
}
