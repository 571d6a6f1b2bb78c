// Package pgserver gives each trial a database of its own, behind a relay that can be cut.
package pgserver

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/moby/moby/api/types/container"
	"github.com/moby/moby/api/types/network"
	"github.com/testcontainers/testcontainers-go"

	"github.com/retrydrill/retrydrill/internal/process"
)

// The caller's variables that say where the server comes from.
const (
	URLVariable   = "RETRYDRILL_POSTGRES_URL"
	ImageVariable = "RETRYDRILL_POSTGRES_IMAGE"
)

const timeout = time.Minute

// Server is the user's PostgreSQL server, or one in a container.
type Server struct {
	// NeedsTLS is set if its URL or the server itself allows no connection without. No statement can then be read.
	NeedsTLS bool

	url       *url.URL
	config    *pgx.ConnConfig
	container testcontainers.Container
	rested    resting
	// template is nil while new databases are empty.
	template *Database
}

// Open finds or starts the server, and checks that it answers.
func Open(ctx context.Context, janitor *process.Janitor) (*Server, error) {
	s := &Server{}
	if given := os.Getenv(URLVariable); given != "" {
		err := s.parse(given)
		if err == nil {
			err = s.exec(ctx, "SELECT 1")
		}
		if err != nil {
			return nil, fmt.Errorf("the PostgreSQL server in %s: %w", URLVariable, err)
		}
		s.NeedsTLS = s.needsTLS(ctx)
		return s, nil
	}
	if err := s.start(ctx, janitor); err != nil {
		s.Close()
		return nil, fmt.Errorf("postgres: true needs a server's URL in %s, or else a container (%s names its image): %w",
			URLVariable, ImageVariable, err)
	}
	return s, nil
}

func (s *Server) parse(text string) (err error) {
	if s.url, err = url.Parse(text); err != nil || (s.url.Scheme != "postgres" && s.url.Scheme != "postgresql") {
		return errors.New("it must be a URL like postgres://user:password@127.0.0.1:5432/postgres") // err could show the password
	}
	if s.config, err = pgx.ParseConfig(text); err == nil {
		s.config.ConnectTimeout = cmp.Or(s.config.ConnectTimeout, 10*time.Second)
	}
	return err
}

func (s *Server) needsTLS(ctx context.Context) bool {
	if s.config.TLSConfig == nil && len(s.config.Fallbacks) == 0 {
		return false
	}
	isPlain := func(fallback *pgconn.FallbackConfig) bool { return fallback.TLSConfig == nil }
	if s.config.TLSConfig != nil && !slices.ContainsFunc(s.config.Fallbacks, isPlain) {
		return true
	}
	plain := &Server{config: s.config.Copy()}
	plain.config.TLSConfig, plain.config.Fallbacks = nil, nil
	defer plain.rested.close()
	return plain.exec(ctx, "SELECT 1") != nil
}

func (s *Server) start(ctx context.Context, janitor *process.Janitor) error {
	image, err := process.FindImage(ctx, cmp.Or(os.Getenv(ImageVariable), "postgres:17-alpine"), janitor)
	if err != nil {
		return err
	}
	defer image.Close()
	const port = "5432/tcp"
	password := rand.Text()
	s.container, err = image.Create(ctx, testcontainers.GenericContainerRequest{Started: true, ContainerRequest: testcontainers.ContainerRequest{
		Env:          map[string]string{"POSTGRES_PASSWORD": password},
		ExposedPorts: []string{port},
		HostConfigModifier: func(host *container.HostConfig) {
			host.PortBindings = network.PortMap{network.MustParsePort(port): {{HostIP: netip.MustParseAddr("127.0.0.1")}}}
		},
	}})
	if err != nil {
		return err
	}
	mapped, err := s.container.MappedPort(ctx, port)
	if err != nil {
		return fmt.Errorf("finding the container's port: %w", err)
	}
	if err := s.parse(fmt.Sprintf("postgres://postgres:%s@127.0.0.1:%s/postgres?sslmode=disable", password, mapped.Port())); err != nil {
		return err
	}
	return s.awaitReady(ctx)
}

func (s *Server) awaitReady(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for {
		err := s.exec(ctx, "SELECT 1")
		if err == nil {
			return nil
		}
		if state, stateErr := s.container.State(ctx); stateErr != nil || !state.Running {
			return fmt.Errorf("the container never took a connection: %w", err)
		}
		time.Sleep(100 * time.Millisecond)
	}
}

func (s *Server) exec(ctx context.Context, sql string) error {
	conn, err := s.rested.take(ctx, func(ctx context.Context) (*pgx.Conn, error) { return pgx.ConnectConfig(ctx, s.config) })
	if err != nil {
		return err
	}
	_, err = conn.Exec(ctx, sql)
	s.rested.put(conn, err)
	return err
}

// Secrets are the texts that show the password, to be kept out of reports. A password that is short, or is a word
// that every log has, counts only where it stands as one.
func (s *Server) Secrets() []string {
	password := s.config.Password
	if password == "" {
		return nil
	}
	var secrets []string
	for _, form := range []string{":%s@", "password=%s", "PASSWORD=%s", "password='%s'", "password: %s", `password": "%s"`, `password":"%s"`, "password': '%s'"} {
		secrets = append(secrets, fmt.Sprintf(form, password))
	}
	if password != "postgres" && password != s.config.User {
		secrets = append(secrets, password)
	}
	return secrets
}

// Close drops the template and removes the container, if there are any.
func (s *Server) Close() {
	if s.template != nil {
		_ = s.template.Drop() // the verdict is out, and a server that is gone has failed the trials already
	}
	s.rested.close()
	if s.container != nil {
		process.Remove(s.container)
	}
}
