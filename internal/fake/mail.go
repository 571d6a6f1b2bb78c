package fake

import "github.com/retrydrill/retrydrill/internal/history"

// The names of the smtp destination.
const (
	SMTP     = "smtp"
	MailKind = "mail"
	// MailRoute is a whole mail, which is taken at its final dot. Each recipient's copy is one effect.
	MailRoute = "MAIL"
	// RecipientRoute is one recipient of a mail. It is in a history only if a fault refused it.
	RecipientRoute = "RCPT"
)

// MailFacts is what a contract would state of the mail server's effects. A mail's parameters have no Message-ID, Date
// or signature, but they do have every header that starts with X-.
func MailFacts() history.KindFacts {
	return history.KindFacts{
		Kind: MailKind, Role: history.Notice,
		Matters: []string{history.RecipientField, "from", "reply-to", "attachments"},
		Notes: []string{
			"x-mailer", "x-priority", "x-request-id", "x-correlation-id", "x-trace-id", "x-amzn-trace-id", "x-entity-ref-id",
			"x-message-id", "x-attempt", "x-retry-count", "x-tag", "x-tags", "x-mailgun-tag", "x-mailgun-variables", "x-pm-tag",
			"x-ses-message-tags", "x-mc-tags", "x-mc-metadata",
		},
	}
}
