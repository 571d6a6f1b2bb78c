package target

import (
	"context"
	"maps"
	"strconv"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/process"
	"github.com/retrydrill/retrydrill/internal/sandbox"
)

// startImage keeps a user's image from real hosts. A protocol's own server is known to call none.
func (v *service) startImage(ctx context.Context, s *Site) (err error) {
	source := v.source
	if v.relayed = true; source.title != "" || s.target.Guard.Kind == sandbox.Open {
		v.running, v.address, err = source.image.Publish(ctx, source.Port, source.Env, v.log)
		return err
	}
	cell, err := s.serverCell(ctx, source)
	if err != nil {
		return err
	}
	if v.address, err = cell.Expose(strconv.Itoa(source.Port)); err == nil {
		v.running, err = source.image.Join(ctx, cell.Container(), source.Env, v.log)
	}
	return err
}

func (v *service) startCommand(ctx context.Context, s *Site) error {
	cell, err := s.serverCell(ctx, v.source)
	if err != nil {
		return err
	}
	v.relayed = cell.Container() != ""
	ports := config.Variables{}
	if ports["DRILL_PORT"], v.address, err = v.reservePort(cell); err != nil {
		return err
	}
	for _, name := range v.source.Ports {
		port, address, err := v.reservePort(cell)
		if err != nil {
			return err
		}
		ports[config.Variable("DRILL_PORT", name)], s.variables[v.source.PortVariable(name)] = port, address
		s.sandbox.Own(address)
	}
	unnamed := &Worker{site: s}
	variables := unnamed.variables(ports)
	maps.Copy(variables, v.source.Env)
	v.running, err = cell.Start(ctx, v.source.runtime, process.Spec{
		Command: v.source.Start, Env: environment(variables), Mounts: []string{s.dir, s.target.shared()}, Stdout: v.log, Stderr: v.log, Mark: s.mark,
	}, sandbox.Routes{Named: s.routes(unnamed.given(nil)).Named})
	return err
}

// reservePort returns a port for the command to listen on, and the address at which that is reached.
func (v *service) reservePort(cell *sandbox.Cell) (port, address string, _ error) {
	number, hold, err := process.ReservePort()
	if err != nil {
		return "", "", err
	}
	v.ports, port = append(v.ports, hold), strconv.Itoa(number)
	address, err = cell.Expose(port)
	return port, address, err
}
