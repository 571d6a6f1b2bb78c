package smtp

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/emersion/go-message"

	"github.com/retrydrill/retrydrill/internal/history"
)

// A bounce has a route and a kind of its own, so that it is never taken for the operation's mail.
const (
	bounceRoute = "BOUNCE"
	bounceKind  = "bounce"
)

var (
	// mailSystem and failureSubject tell the bounces of servers that write plain text, such as qmail and dma.
	mailSystem     = regexp.MustCompile(`(?i)mailer-daemon|postmaster`)
	failureSubject = regexp.MustCompile(`(?i)undeliver|failure notice|returned (mail|to sender)|delivery (status|fail)`)
)

// isBounce reports whether a mail is a delivery status notification. It reads only the header, because the mail that
// a bounce returns may be cut off or malformed.
func isBounce(from string, raw []byte) bool {
	if from != "" {
		return false
	}
	m, _ := message.Read(bytes.NewReader(withEndOfHeader(raw))) // an unknown encoding still leaves the header
	if m == nil {
		return false
	}
	kind, params, _ := m.Header.ContentType()
	isReadReceipt := strings.Contains(strings.ToLower(params["report-type"]), "disposition-notification")
	subject, _ := m.Header.Text("Subject") // it is the raw value if that cannot be decoded
	return (kind == "multipart/report" && !isReadReceipt) || m.Header.Has("X-Failed-Recipients") ||
		(mailSystem.MatchString(m.Header.Get("From")) && failureSubject.MatchString(subject))
}

// bounce is the call of a bounce. It is no write, so it is no attempt, and the faults on writes pass it by.
func (e envelope) bounce() history.Call {
	call := e.call(bounceRoute)
	call.Class, call.Kind = history.Plain, bounceKind
	return call
}
