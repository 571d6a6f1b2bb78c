package smtp

import (
	"fmt"
	"strings"

	"github.com/emersion/go-smtp"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/redact"
)

var (
	unavailable = newReply(451, smtp.EnhancedCode{4, 3, 0}, "The mail was not taken. Try again later.")
	throttled   = newReply(421, smtp.EnhancedCode{4, 7, 0}, "Too many mails. Try again later. Closing the connection.")
	declined    = newReply(554, smtp.EnhancedCode{5, 7, 1}, "The mail was refused.")
	keyReused   = newReply(554, smtp.EnhancedCode{5, 6, 0}, "The idempotency key was used for another mail.")
	localError  = newReply(451, smtp.EnhancedCode{4, 3, 0}, "Local error in processing.")
	mailboxBusy = newReply(450, smtp.EnhancedCode{4, 2, 1}, "The mailbox is busy. Try again later.")
	noMailbox   = newReply(550, smtp.EnhancedCode{5, 1, 1}, "There is no such mailbox.")
	tooLarge    = newReply(552, smtp.EnhancedCode{5, 3, 4}, fmt.Sprintf("The mail is larger than %d MiB.", maxSize>>20))
	trialOver   = newReply(421, smtp.EnhancedCode{4, 3, 2}, "The trial is over.")
)

func newReply(code int, enhanced smtp.EnhancedCode, text string) *smtp.SMTPError {
	return &smtp.SMTPError{Code: code, EnhancedCode: enhanced, Message: text}
}

func queuedAs(id string) *smtp.SMTPError {
	return newReply(250, smtp.EnhancedCode{2, 0, 0}, "Ok: queued as "+id)
}

// malformed keeps the reply to one line of ASCII, since the cause may quote the mail.
func malformed(cause error) *smtp.SMTPError {
	text := strings.Map(func(r rune) rune {
		if r < ' ' || r > '~' {
			return ' '
		}
		return r
	}, redact.Clip(cause.Error(), 300))
	return newReply(554, smtp.EnhancedCode{5, 6, 0}, "The mail is malformed: "+strings.TrimSpace(text))
}

func responseOf(reply *smtp.SMTPError) history.Response {
	code := reply.EnhancedCode
	return history.Response{Status: reply.Code, Body: fmt.Sprintf("%d.%d.%d %s", code[0], code[1], code[2], reply.Message)}
}
