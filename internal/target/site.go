package target

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/postgres"
	"github.com/retrydrill/retrydrill/internal/process"
)

// Site is the target's fresh state for one trial: a folder, a clock and perhaps a database.
type Site struct {
	// Database is nil without postgres: true.
	Database *postgres.Database

	target    *Target
	dir       string
	mark      process.Mark
	variables config.Variables
	workers   []*Worker
	sessions  sessions
	services  []*service
	clocks    clocks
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
func (t *Target) NewSite(ctx context.Context, terms Terms) (*Site, error) {
	dir, err := os.MkdirTemp(t.dir, "trial-")
	if err != nil {
		return nil, fmt.Errorf("making the trial's folder: %w", err)
	}
	s := &Site{target: t, dir: dir, mark: t.mark.Part(t.sites.Add(1)), variables: config.Variables{
		"DRILL_API_KEY": terms.APIKey, "DRILL_WEBHOOK_SECRET": terms.WebhookSecret,
		"DRILL_STATE_DIR": filepath.Join(dir, "state"), "DRILL_CLOCK_FILE": filepath.Join(dir, "clock"),
	}}
	if terms.Retention > 0 {
		s.variables["DRILL_RETENTION_SECONDS"] = strconv.Itoa(int(terms.Retention.Seconds()))
	}
	if err := s.open(ctx); err != nil {
		_ = s.Close(false) // the first error says more
		return nil, err
	}
	return s, nil
}

func (s *Site) open(ctx context.Context) (err error) {
	state := s.variables["DRILL_STATE_DIR"]
	if err := os.Mkdir(state, 0o755); err != nil {
		return fmt.Errorf("making the state folder: %w", err)
	}
	if s.target.image != nil { // for the image's user, whoever that is; the run's folder keeps others out
		_, _ = os.Chmod(s.dir, 0o755), os.Chmod(state, 0o777)
	}
	if err := os.WriteFile(s.variables["DRILL_CLOCK_FILE"], []byte("0\n"), 0o644); err != nil {
		return fmt.Errorf("making the clock file: %w", err)
	}
	if s.target.postgres != nil {
		if s.Database, err = s.target.postgres.Create(ctx); err != nil {
			return err
		}
		if err := s.openDatabaseClock(ctx); err != nil {
			return err
		}
		s.variables["DRILL_DATABASE_URL"] = s.Database.URL()
	}
	if err := s.startServices(ctx); err != nil {
		return err
	}
	return s.openClocks()
}

// pastThePeer leads a command that only answers the harness's questions to the stores by a way on which nothing is aimed at it.
func (s *Site) pastThePeer(action *config.Action, extra config.Variables) config.Variables {
	if !s.target.config.Target.Asks(action) {
		return extra
	}
	variables := s.pastServiceRelays()
	for _, name := range []string{"DRILL_DATABASE_URL", "DRILL_REDIS_URL"} {
		if url, set := s.variables[name]; set {
			variables[name] = url
		}
	}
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
	s.clocks.close()
	os.RemoveAll(s.dir) // the janitor removes what resists
	if s.Database != nil {
		return s.Database.Drop()
	}
	return nil
}
