package smtp

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	netsmtp "net/smtp"
	"net/textproto"
	"slices"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/retrydrill/retrydrill/internal/gate"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/redact"
	"github.com/retrydrill/retrydrill/internal/wire"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	password = "correct-horse-battery"
	letter   = "Subject: hello\r\n\r\nworld\r\n"
)

// server is the peer behind real gates, with one worker.
type server struct {
	*Peer
	t       *testing.T
	gates   *gate.Gates
	record  *history.Recorder
	secrets *redact.Secrets
	env     map[string]string
}

func serve(t *testing.T, steps ...plan.Step) *server {
	t.Helper()
	authority, err := wire.NewAuthority()
	must(t, err)
	s := &server{t: t, secrets: redact.New(), record: history.NewRecorder(history.Setting{}, func() time.Duration { return 0 })}
	s.gates = gate.New(t.Context(), s.record, s.secrets, 30, gate.Statements{})
	s.Peer = New(Options{Authority: authority, Delay: 50 * time.Millisecond, Hide: s.secrets.Hide})
	t.Cleanup(s.Close)
	env, err := s.Listen("a", s.gates)
	must(t, err)
	s.env = env
	for _, step := range steps {
		s.gates.Arm(step)
	}
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (s *server) address() string { return net.JoinHostPort(host, s.env["DRILL_SMTP_PORT"]) }

func (s *server) trust(name string) *tls.Config {
	roots := x509.NewCertPool()
	roots.AddCert(s.options.Authority.Roots()[0])
	return &tls.Config{RootCAs: roots, ServerName: name}
}

// dial returns net/smtp's client, after STARTTLS and AUTH PLAIN if it is to be secure.
func (s *server) dial(secure bool) *netsmtp.Client {
	s.t.Helper()
	client, err := netsmtp.Dial(s.address())
	must(s.t, err)
	s.t.Cleanup(func() { client.Close() })
	if secure {
		must(s.t, client.StartTLS(s.trust(host)))
		must(s.t, client.Auth(netsmtp.PlainAuth("", "shop", password, host)))
	}
	return client
}

// send returns the reply code to each recipient and then to the final dot. It is 0 where none came.
func send(client *netsmtp.Client, text string, to ...string) (codes []int) {
	if err := client.Mail("shop@shop.test"); err != nil {
		return []int{codeOf(err)}
	}
	for _, recipient := range to {
		codes = append(codes, codeOf(client.Rcpt(recipient)))
	}
	return append(codes, sendData(client, text))
}

func sendData(client *netsmtp.Client, text string) (code int) {
	w, err := client.Data()
	if err == nil {
		_, _ = w.Write([]byte(text)) // Close reports it too
		err = w.Close()
	}
	return codeOf(err)
}

func codeOf(err error) int {
	if refusal, ok := errors.AsType[*textproto.Error](err); ok {
		return refusal.Code
	}
	if err != nil {
		return 0
	}
	return 250
}

func (s *server) history() history.History {
	return history.Ask(s.record, func(h *history.History) history.History {
		return history.History{Requests: slices.Clone(h.Requests), Effects: slices.Clone(h.Effects)}
	})
}

func (s *server) recipients() (got []string) {
	for _, e := range s.history().Effects {
		got = append(got, e.Recipient)
	}
	return got
}

// await returns once the first armed step is as asked.
func (s *server) await(is func(gate.Armed) bool) {
	s.t.Helper()
	for timeout := time.After(time.Minute); ; {
		changed := s.record.Changed()
		if is(s.gates.Look().Armed[0]) {
			return
		}
		select {
		case <-changed:
		case <-timeout:
			s.t.Fatal("it never came to that")
		}
	}
}

func equal[T comparable](t *testing.T, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: %v, want %v", what, got, want)
	}
}
