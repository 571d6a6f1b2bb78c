package smtp

import (
	"crypto/sha256"
	"fmt"
	"sync"
	"time"

	"github.com/emersion/go-smtp"

	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/history"
)

// SMTP itself has no idempotency key. Resend's relay reads one from this header, and keeps it for a day.
const (
	keyHeader = "Resend-Idempotency-Key"
	keyLife   = 24 * time.Hour
)

// key is a mail's idempotency key, with a digest of the mail that it came with.
type key struct {
	value string
	mail  [sha256.Size]byte
}

func keyOf(call history.Call) key {
	if call.Key == "" || call.Route != fake.MailRoute {
		return key{}
	}
	return key{call.Key, sha256.Sum256(fmt.Appendf(nil, "%q", call.Params))}
}

// keys remembers the mails that were taken with a key.
type keys struct {
	mu    sync.Mutex
	taken map[string]takenMail
}

type takenMail struct {
	key
	at    time.Duration
	reply *smtp.SMTPError
}

// once calls take, unless a mail with the key has been taken. A repeat of that mail gets its reply again, and any other is refused.
func (k *keys) once(sent key, now time.Duration, take func() (history.Outcome, *smtp.SMTPError)) (history.Outcome, *smtp.SMTPError) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if first, known := k.taken[sent.value]; known && now-first.at < keyLife {
		if first.key != sent {
			return history.Mismatched, keyReused
		}
		return history.Replayed, first.reply
	}
	outcome, reply := take()
	if outcome == history.Committed {
		if k.taken == nil {
			k.taken = map[string]takenMail{}
		}
		k.taken[sent.value] = takenMail{sent, now, reply}
	}
	return outcome, reply
}
