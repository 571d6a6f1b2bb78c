package check

import (
	"fmt"

	"github.com/retrydrill/retrydrill/internal/result"
)

// keyNotHonoured finds a key that was sent where the destination does not read one.
func keyNotHonoured(a *account) []result.Finding {
	if a.mayRepeat() {
		return nil
	}
	for _, r := range a.attempts {
		if r.IgnoredKey == "" || r.Key != "" {
			continue
		}
		f := result.Finding{
			Message:  r.Destination + " ignores the key that is sent",
			Observed: fmt.Sprintf("%s carried the key %q.", a.name(r), r.IgnoredKey),
			Requests: numbers(r), Cause: "key-ignored",
			Inferred: "The key protects nothing here, and an Idempotency-Key header makes Go's HTTP client resend by itself.",
			Mend:     "Leave the key out, and never resend what has an unknown outcome.",
		}
		if place := a.contractAt(r).Key; place != "" {
			f.Mend = "Put the key in " + place + "."
		}
		return one(f)
	}
	return nil
}
