package target

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/process"
	"github.com/retrydrill/retrydrill/internal/sandbox"
	"github.com/retrydrill/retrydrill/internal/source"
	"github.com/retrydrill/retrydrill/internal/warm"
)

// Site is the target's fresh state for one trial: a folder, a clock and the peers of its protocols.
type Site struct {
	// Peers has one for each protocol that the config asks for. The caller must close them before the Site.
	Peers []peer.Peer
	// Sources has the lines that the workers' requests come from.
	Sources *source.Notes
	// database is the one among them that takes queries, or nil.
	database      peer.Database
	keepsDatabase bool
	// direct has the variables that lead past the gates.
	direct config.Variables

	target    *Target
	dir       string
	mark      process.Mark
	variables config.Variables
	workers   []*Worker
	sessions  sessions
	services  []*service
	clocks    clocks
	warmth    warm.Trial
	sandbox   *sandbox.Site
	// servers is the cell of the services that commands start. It is nil until one does.
	servers *sandbox.Cell
	// toolCalls counts the deliveries to an MCP server over HTTP.
	toolCalls atomic.Int32
}

// Terms are what a trial's destinations tell the target.
type Terms struct {
	APIKey, WebhookSecret string
	// Retention is 0 if no key expires.
	Retention time.Duration
}

// NewSite makes fresh state. The caller must Close it.
func (t *Target) NewSite(ctx context.Context, terms Terms, trial peer.Trial, guarded sandbox.Trial) (*Site, error) {
	dir := filepath.Join(t.dir, "trial-"+strings.ToLower(rand.Text()[:16]))
	if err := os.Mkdir(dir, 0o711); err != nil {
		return nil, fmt.Errorf("making the trial's folder: %w", err)
	}
	s := &Site{target: t, sandbox: t.Guard.NewSite(guarded), dir: dir, direct: config.Variables{}, mark: t.mark.Part(t.sites.Add(1)), variables: config.Variables{
		"DRILL_API_KEY": terms.APIKey, "DRILL_WEBHOOK_SECRET": terms.WebhookSecret,
		"DRILL_STATE_DIR": filepath.Join(dir, "state"), "DRILL_CLOCK_FILE": filepath.Join(dir, "clock"),
	}}
	if terms.Retention > 0 {
		s.variables["DRILL_RETENTION_SECONDS"] = strconv.Itoa(int(terms.Retention.Seconds()))
	}
	if err := s.open(ctx, trial); err != nil {
		for _, p := range s.Peers {
			p.Close()
		}
		_ = s.Close(false) // the first error says more
		return nil, err
	}
	return s, nil
}

func (s *Site) open(ctx context.Context, trial peer.Trial) (err error) {
	state := s.variables["DRILL_STATE_DIR"]
	// It is open to whichever user a worker runs as. Only those who are told its path can find it.
	if err := errors.Join(os.Mkdir(state, 0o777), os.Chmod(s.dir, 0o755), os.Chmod(state, 0o777)); err != nil {
		return fmt.Errorf("making the state folder: %w", err)
	}
	if err := os.WriteFile(s.variables["DRILL_CLOCK_FILE"], []byte("0\n"), 0o644); err != nil {
		return fmt.Errorf("making the clock file: %w", err)
	}
	if s.Sources, err = source.NewNotes(s.dir, s.target.config.Dir); err != nil {
		return err
	}
	if err := s.openClocks(); err != nil {
		return err
	}
	if err := s.openPeers(ctx, trial); err != nil {
		return err
	}
	return s.startServices(ctx)
}

// pastThePeer leads a command that only answers the harness's questions to the stores by a way on which nothing is aimed at it.
func (s *Site) pastThePeer(action *config.Action, extra config.Variables) config.Variables {
	if !s.target.config.Target.Asks(action) {
		return extra
	}
	variables := s.pastServiceRelays()
	maps.Copy(variables, s.direct)
	maps.Copy(variables, extra)
	return variables
}

// Close ends every worker and removes the state. Looking for processes that left their group costs more than
// a cheap trial, so it is done only when asked for or after some were found; the Target looks once more at its end.
func (s *Site) Close(lookForStrays bool) error {
	for _, w := range s.workers {
		w.Stop()
	}
	for _, service := range s.services {
		service.close()
	}
	if (lookForStrays || s.target.strays.Load()) && process.KillStrays(s.mark, "DRILL_STATE_DIR="+s.variables["DRILL_STATE_DIR"]) {
		s.target.strays.Store(true)
	}
	s.sandbox.Close()
	s.clocks.close()
	s.Sources.Close()
	os.RemoveAll(s.dir) // the janitor removes what resists
	return s.dropPeers()
}
