package target

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/protocols"
)

// server is a protocol that is open for the run.
type server struct {
	peer.Server
	key     string
	isStore bool
}

func (t *Target) openServers(ctx context.Context) error {
	for _, p := range protocols.Of(t.config) {
		declared := p.Declaration()
		if i := slices.IndexFunc(t.opened, func(s server) bool { return s.isStore && s.key == declared.Key }); i >= 0 {
			t.servers = append(t.servers, t.opened[i])
			continue
		}
		s, err := p.Open(ctx, peer.Run{Config: t.config, Authority: t.Authority, Janitor: t.janitor})
		if err != nil {
			return err
		}
		opened := server{s, declared.Key, declared.Store}
		t.servers, t.opened = append(t.servers, opened), append(t.opened, opened)
		if s, ok := s.(peer.Secretive); ok {
			t.secrets = append(t.secrets, s.Secrets()...)
		}
	}
	return nil
}

// Unreadable says why the statements of none of the target's stores can be read. It is empty if some can, or there is no store.
func (t *Target) Unreadable() (why string) {
	for _, s := range t.servers {
		if !s.isStore {
			continue
		}
		opaque, ok := s.Server.(peer.Opaque)
		if !ok || opaque.Unreadable() == "" {
			return ""
		}
		why = opaque.Unreadable()
	}
	return why
}

func (s *Site) openPeers(ctx context.Context, trial peer.Trial) error {
	trial.Start = s.startProgram
	for _, server := range s.target.servers {
		p, err := server.NewPeer(ctx, trial)
		if err != nil {
			return err
		}
		s.Peers = append(s.Peers, p)
		if database, ok := p.(peer.Database); ok {
			s.database = database
		}
		if err := s.openPeerClock(ctx, p); err != nil {
			return err
		}
		if p, ok := p.(peer.Direct); ok {
			maps.Copy(s.direct, p.Direct())
			maps.Copy(s.variables, s.direct)
		}
	}
	return nil
}

// offerToFronts lets a peer stand before a service. The harness's own commands still go straight to it.
func (s *Site) offerToFronts(service config.Service, address string) {
	for _, p := range peer.As[peer.Front](s.Peers) {
		p.Front(service, address)
	}
}

func (s *Site) dropPeers() (err error) {
	for _, p := range s.Peers {
		if durable, ok := p.(peer.Durable); ok && !s.isTemplate(p) {
			err = errors.Join(err, durable.Drop())
		}
	}
	return err
}
