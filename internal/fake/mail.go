package fake

import "github.com/retrydrill/retrydrill/internal/history"

// MailFacts is what a contract would state of the mail server's effects. A mail's parameters have no Message-ID, Date
// or signature, but they do have every header that starts with X-.
func MailFacts() history.KindFacts {
	return history.KindFacts{
		Kind: history.MailKind, Role: history.Notice,
		Matters: []string{history.RecipientField, "from", "reply-to", "attachments"},
		Notes: []string{
			"x-mailer", "x-priority", "x-request-id", "x-correlation-id", "x-trace-id", "x-amzn-trace-id", "x-entity-ref-id",
			"x-message-id", "x-attempt", "x-retry-count", "x-tag", "x-tags", "x-mailgun-tag", "x-mailgun-variables", "x-pm-tag",
			"x-ses-message-tags", "x-mc-tags", "x-mc-metadata",
		},
	}
}
