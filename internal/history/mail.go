package history

// The names of the smtp destination.
const (
	SMTP     = "smtp"
	MailKind = "mail"
	// MailRoute is a whole mail, which is taken at its final dot. Each recipient's copy is one effect.
	MailRoute = "MAIL"
	// RecipientRoute is one recipient of a mail. It is in a history only if a fault refused it.
	RecipientRoute = "RCPT"
	// RecipientField holds all recipients among a mail's parameters, and the one among a copy's.
	RecipientField = "to"
)
