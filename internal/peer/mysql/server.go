package mysql

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"time"

	"github.com/go-mysql-org/go-mysql/client"

	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/process"
)

// The caller's variables that say where the server comes from.
const (
	urlVariable   = "RETRYDRILL_MYSQL_URL"
	imageVariable = "RETRYDRILL_MYSQL_IMAGE"
)

const timeout = time.Minute

// server is the user's server, or one that runs for as long as the run does.
type server struct {
	address, user, password string
	// stop is nil for the user's server.
	stop  func()
	locks lockMonitor
	// template is nil while new databases are empty.
	template *template
}

var _ peer.Secretive = (*server)(nil)

// openServer finds or starts the server, and checks that it answers.
func openServer(ctx context.Context, janitor *process.Janitor) (*server, error) {
	s := &server{}
	if given := os.Getenv(urlVariable); given != "" {
		err := s.parse(given)
		if err == nil {
			err = s.exec(ctx, "SELECT 1")
		}
		if err != nil {
			return nil, fmt.Errorf("the MySQL server in %s: %w", urlVariable, err)
		}
		return s, nil
	}
	if err := s.start(ctx, janitor); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *server) parse(text string) error {
	u, err := url.Parse(text)
	if err != nil || (u.Scheme != "mysql" && u.Scheme != "mariadb") || u.Hostname() == "" || u.User.Username() == "" {
		return errors.New("it must be a URL like mysql://user:password@127.0.0.1:3306") // err could show the password
	}
	if u.RawQuery != "" {
		return errors.New("it has options after a ?, and none is supported. Remove them, and use a server that takes connections without TLS")
	}
	s.address, s.user = net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "3306")), u.User.Username()
	s.password, _ = u.User.Password()
	return nil
}

func (s *server) dial(ctx context.Context) (net.Conn, error) {
	return (&net.Dialer{Timeout: 10 * time.Second}).DialContext(ctx, "tcp", s.address)
}

// session lends a connection of the harness's own to a function. It is closed early if the context ends.
func (s *server) session(ctx context.Context, database string, use func(*client.Conn) error) error {
	socket, err := s.dial(ctx)
	if err != nil {
		return err
	}
	defer socket.Close()
	defer context.AfterFunc(ctx, func() { socket.Close() })()
	dialed := func(context.Context, string, string) (net.Conn, error) { return socket, nil }
	conn, err := client.ConnectWithDialer(ctx, "tcp", s.address, s.user, s.password, database, dialed, func(conn *client.Conn) error {
		return conn.SetCollation("utf8mb4_general_ci") // the library's default is unknown to MariaDB
	})
	if err != nil {
		return err
	}
	defer func() { _ = conn.Quit() }() // the socket is closed in any case
	return use(conn)
}

func (s *server) exec(ctx context.Context, statements ...string) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	return s.session(ctx, "", func(conn *client.Conn) error { return execute(conn, statements...) })
}

func execute(conn *client.Conn, statements ...string) error {
	for _, sql := range statements {
		if _, err := conn.Execute(sql); err != nil {
			return err
		}
	}
	return nil
}

// Secrets implements peer.Secretive. A password that is a word in every log counts only where it stands in a URL.
func (s *server) Secrets() []string {
	switch s.password {
	case "":
		return nil
	case "mysql", "mariadb", s.user:
		return []string{":" + s.password + "@"}
	}
	return []string{":" + s.password + "@", s.password}
}

// Close implements peer.Server.
func (s *server) Close() {
	switch {
	case s.stop != nil:
		s.stop()
	case s.template != nil:
		_ = s.drop(s.template.name) // the verdict is out, and a server that is gone has failed the trials already
	}
}
