package target

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"time"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/process"
	"github.com/retrydrill/retrydrill/internal/wire"
)

// service is a server that lives as long as its trial. It is no worker: nothing signals it, and nothing waits for its work.
type service struct {
	source serviceSource
	log    *process.Tail
	// running is nil for one that runs already.
	running process.Process
	address string
	// relayed is set if something at that address takes connections for it.
	relayed bool
	// ports are those that are reserved for a command.
	ports []io.Closer
	// relay is nil for one behind the gates.
	relay *wire.Breakable

	closing  chan struct{}
	watching sync.WaitGroup
}

// startServices starts one after another, so that each is given the addresses of those before it.
func (s *Site) startServices(ctx context.Context) error {
	for _, source := range s.target.services {
		v, err := s.startService(ctx, source)
		if err != nil {
			return err
		}
		s.variables[source.Variable()] = v.address
		if v.relay != nil {
			s.variables[source.Variable()] = v.relay.Addr()
		}
		s.noteServiceClock(source)
		s.sandbox.Own(v.address)
		s.offerToFronts(source.Service, v.address)
	}
	return nil
}

// startProgram runs a protocol's server as a service that has no variable.
func (s *Site) startProgram(ctx context.Context, p peer.Program) (peer.Started, error) {
	v, err := s.startService(ctx, serviceSource{
		Service: config.Service{Start: p.Command, Port: p.Port, Env: p.Env}, title: p.Title, runtime: s.target.local, image: p.Image,
	})
	if err != nil {
		return peer.Started{}, err
	}
	return peer.Started{Address: v.address, Relay: v.relay.Relay, Moves: s.movesServer(v.source)}, nil
}

func (s *Site) startService(ctx context.Context, source serviceSource) (*service, error) {
	v := &service{source: source, log: &process.Tail{Limit: logLimit}, closing: make(chan struct{})}
	s.services = append(s.services, v)
	if err := v.start(ctx, s); err != nil {
		return nil, withLog(fmt.Errorf("%s %w", source, err), v.log)
	}
	return v, nil
}

func (v *service) start(ctx context.Context, s *Site) (err error) {
	if v.source.RunsAlready() {
		if v.address = v.source.URL.Address; !v.listens() {
			return errors.New("takes no connection; start it first, or give the service start in place of url")
		}
		return nil
	}
	if v.source.image != nil {
		err = v.startImage(ctx, s)
	} else {
		err = v.startCommand(ctx, s)
	}
	if err != nil {
		return fmt.Errorf("could not be started: %w", err)
	}
	if err := v.await(ctx, time.Duration(s.target.config.Timeouts.Ready)); err != nil {
		return err
	}
	if !v.source.Gated() {
		v.relay, err = wire.NewBreakable("tcp4", v.address)
	}
	return err
}

// await waits until it listens. A command that exits 0 may have left a daemon to do so.
func (v *service) await(ctx context.Context, limit time.Duration) error {
	ctx, cancel := withWorkerTime(ctx, limit, v.running.Look)
	defer cancel()
	exited := v.running.Exited()
	for pause := time.Millisecond; !v.listens(); pause = min(pause*3/2, 50*time.Millisecond) {
		select {
		case <-time.After(pause):
		case <-exited:
			if v.running.Exit() != (process.Exit{}) || v.source.image != nil {
				return fmt.Errorf("exited early (%s)", describe(v.running.Exit()))
			}
			exited = nil
		case <-ctx.Done():
			if !errors.Is(context.Cause(ctx), errTimeUp) {
				return ctx.Err()
			}
			port := "DRILL_PORT"
			if v.source.image != nil {
				port = fmt.Sprint("port ", v.source.Port)
			}
			return fmt.Errorf("did not listen on %s within %s (timeouts.ready)", port, limit)
		}
	}
	return nil
}

func (v *service) listens() bool {
	conn, err := net.DialTimeout("tcp", v.address, time.Second)
	if err != nil {
		return false
	}
	defer conn.Close()
	if !v.relayed {
		return true
	}
	// The engine or a relay takes the connection for the container, and closes it at once if that does not.
	_ = conn.SetReadDeadline(time.Now().Add(250 * time.Millisecond))
	_, err = conn.Read(make([]byte, 1))
	return err == nil || errors.Is(err, os.ErrDeadlineExceeded)
}

// OnDeath has a function told, on another goroutine, if a service ends before the Site is closed.
func (s *Site) OnDeath(tell func(error)) {
	for _, v := range s.services {
		if v.running == nil {
			continue
		}
		v.watching.Go(func() {
			select {
			case <-v.closing:
			case <-v.running.Exited():
				if !v.listens() {
					tell(withLog(fmt.Errorf("%s died during the trial (%s)", v.source, describe(v.running.Exit())), v.log))
				}
			}
		})
	}
}

func (v *service) close() {
	close(v.closing)
	v.watching.Wait()
	if v.running != nil {
		v.running.Close()
	}
	if v.relay != nil {
		v.relay.Close()
	}
	for _, port := range v.ports {
		port.Close()
	}
}
