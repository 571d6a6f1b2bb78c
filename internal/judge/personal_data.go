package check

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/retrydrill/retrydrill/internal/result"
)

// personalDataInKey finds the name, e-mail, phone or API key readable in an idempotency key.
func personalDataInKey(a *account) []result.Finding {
	seen := map[string]bool{"": true}
	for _, r := range a.attempts {
		key := r.Key + r.IgnoredKey
		if seen[key] {
			continue
		}
		seen[key] = true
		for _, private := range []struct {
			what  string
			shows bool
		}{
			{"e-mail address", Readable(a.Params.Email, key)}, {"name", Readable(a.Params.Name, key)},
			{"phone number", Readable(a.Params.Phone, key)}, {"API key", r.KeyShowsCredential},
		} {
			if private.shows {
				return one(result.Finding{
					Message:  "the " + private.what + " is readable in the key",
					Observed: fmt.Sprintf("%s had the key %q.", a.name(r), key),
					Requests: numbers(r), Cause: "key-from-personal-data",
					Inferred: "The key is put together from the request's data. Keys end up in logs, dashboards and events.",
					Mend:     "Use a random key stored with the operation, or a hash of (tenant, id).",
				})
			}
		}
	}
	return nil
}

// Readable reports whether a value can be read in a key, as it stands or decoded.
func Readable(value, key string) bool {
	return value != "" && key != "" && strings.Contains(letters(strings.Join(readings(key), " ")), letters(value))
}

var (
	notLetter = regexp.MustCompile(`[^a-z0-9]`)
	encoded   = regexp.MustCompile(`[A-Za-z0-9+/]{12,}`)
	urlSafe   = strings.NewReplacer("-", "+", "_", "/")
)

// letters drops case and punctuation, which hide nothing.
func letters(text string) string { return notLetter.ReplaceAllString(strings.ToLower(text), "") }

// readings returns a key as it is and decoded. An encoded part may follow a prefix, so every alignment is tried.
func readings(key string) []string {
	all := []string{key}
	if unescaped, err := url.QueryUnescape(key); err == nil {
		all, key = append(all, unescaped), strings.ReplaceAll(unescaped, " ", "+")
	}
	for _, run := range encoded.FindAllString(urlSafe.Replace(key), -1) {
		for skip := range 4 {
			decoded, _ := base64.RawStdEncoding.DecodeString(run[skip:]) // what precedes an error is still read
			all = append(all, string(decoded))
		}
	}
	for _, run := range encoded.FindAllString(key, -1) {
		decoded, _ := hex.DecodeString(run)
		all = append(all, string(decoded))
	}
	return all
}
