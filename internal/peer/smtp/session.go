package smtp

import (
	"crypto/tls"
	"errors"
	"io"
	"strings"

	"github.com/emersion/go-smtp"

	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/wire"
)

// session is one connection, before or after STARTTLS. It implements smtp.AuthSession.
type session struct {
	peer *Peer
	sender
	stream *wire.Stream

	envelope envelope
	// named has its recipients in lower case, and listed is kept by listWith.
	named  map[string]bool
	listed strings.Builder
	// source is the line that began the current mail.
	source history.Source
	// reused is set once the connection has carried a mail.
	reused bool
}

// envelope says who sends a mail and who gets it, whatever its header says.
type envelope struct {
	from string
	to   []string
}

func streamOf(conn *smtp.Conn) *wire.Stream {
	under := conn.Conn()
	if secure, ok := under.(*tls.Conn); ok {
		under = secure.NetConn()
	}
	return under.(*wire.Stream)
}

func (s *session) Reset() {
	s.envelope, s.named, s.listed = envelope{}, map[string]bool{}, strings.Builder{}
}

func (*session) Logout() error { return nil }

func (s *session) Mail(from string, _ *smtp.MailOptions) error {
	s.envelope.from, s.source = from, s.gates.SourceOf(s.stream.Socket())
	return nil
}

// Rcpt offers each recipient after the first to the gates, so that a fault can refuse one among several.
func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	if s.named[strings.ToLower(to)] {
		return nil // who is named twice gets one copy
	}
	if len(s.envelope.to) > 0 {
		x := s.newExchange(envelope{s.envelope.from, []string{to}}.call(fake.RecipientRoute))
		x.whole = new(envelope{from: s.envelope.from}.call(fake.MailRoute))
		x.whole.Params[history.RecipientField] = s.listWith(to)
		if refusal := s.await(x); refusal != nil {
			s.listed.Reset()
			return refusal
		}
	}
	s.envelope.to, s.named[strings.ToLower(to)] = append(s.envelope.to, to), true
	return nil
}

// listWith returns the recipients so far and one more as a mail's parameter has them, without joining them all again.
func (s *session) listWith(to string) string {
	if s.listed.Len() == 0 {
		s.listed.WriteString(strings.Join(s.envelope.to, ", "))
	}
	s.listed.WriteString(", " + to)
	return s.listed.String()
}

// Data takes a mail through the gates once its final dot has come. One that breaks off before that is no attempt.
func (s *session) Data(r io.Reader) error {
	raw, err := io.ReadAll(r)
	if err != nil && !errors.Is(err, smtp.ErrDataTooLarge) {
		return err
	}
	call := s.envelope.call(fake.MailRoute)
	if isBounce(s.envelope.from, raw) {
		call = s.envelope.bounce()
	}
	x := s.newExchange(call)
	x.recipients, s.reused = s.envelope.to, true
	if err != nil {
		x.invalid = tooLarge
	} else if m, err := readMessage(raw); err != nil {
		x.invalid = malformed(err)
	} else {
		m.describe(&x.request.Call)
		x.messageID, x.key = m.id, keyOf(x.request.Call)
	}
	if reply := s.await(x); reply != nil {
		return reply // go-smtp sends a 250 of our own wording this way too
	}
	return trialOver
}

// await takes an exchange through the gates, and returns its reply, or nil if the gates left it alone. The exchange has a goroutine
// of its own, since go-smtp writes the reply only once its handler has returned, and a late mail outlives that.
func (s *session) await(x *exchange) *smtp.SMTPError {
	s.peer.running.Go(func() {
		defer close(x.replies)
		peer.Serve(s.gates, s.worker, x)
	})
	return <-x.replies
}

func (e envelope) call(route string) history.Call {
	return history.Call{
		Class: history.Write, Route: route, Kind: fake.MailKind,
		Method: route, URL: "FROM:<" + e.from + "> TO:<" + strings.Join(e.to, ">,<") + ">",
		Params: map[string]string{"from": e.from, history.RecipientField: strings.Join(e.to, ", ")},
	}
}
