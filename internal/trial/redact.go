package trial

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

const (
	redacted = "[redacted]"
	// shortestSecret keeps a variable such as DEBUG=1 from blotting out every 1.
	shortestSecret = 4
	maxSecrets     = 64
)

var (
	credentialHeader = regexp.MustCompile(`(?i)authorization|cookie|api-?key|security-token|access-token`)
	loggedHeader     = regexp.MustCompile(`(?i)(authorization['"]?\s*[:=]\s*\[?['"]?)((bearer|basic|token|aws4-hmac-sha256) +)?[^\s'"\\]+`)
)

// hideCredentials redacts a request's credentials, and remembers them in case a worker logs them. It needs the lock.
func (t *Trial) hideCredentials(header map[string]string) {
	for name, value := range header {
		if !credentialHeader.MatchString(name) {
			continue
		}
		header[name] = redacted
		// A short one is a placeholder such as "test", and likely to be an ordinary word.
		if token := value[strings.IndexByte(value, ' ')+1:]; len(token) >= 8 && len(t.secrets) < maxSecrets && !slices.Contains(t.secrets, token) {
			t.secrets, t.blotter = append(t.secrets, token), nil
		}
	}
}

// Redact takes the secrets out of a text about the trial.
func (t *Trial) Redact(text string) string {
	return view(t, func() string { return t.redact(text) })
}

// redact needs the lock while the trial runs.
func (t *Trial) redact(text string) string {
	if t.blotter == nil {
		var spellings []string
		for _, secret := range t.secrets {
			if len(secret) < shortestSecret {
				continue
			}
			inJSON, _ := json.Marshal(secret) // a string always encodes
			for _, quoted := range []string{string(inJSON), strconv.Quote(secret), strconv.QuoteToASCII(secret)} {
				spellings = append(spellings, quoted[1:len(quoted)-1])
			}
			spellings = append(spellings, secret, url.QueryEscape(secret), url.PathEscape(secret),
				strings.ReplaceAll(url.QueryEscape(secret), "+", "%20"), base64.RawStdEncoding.EncodeToString([]byte(secret)))
		}
		// The longest go first, so that one secret inside another leaves nothing of that one.
		slices.SortFunc(spellings, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
		t.blotter = append([]string{}, slices.Compact(spellings)...)
	}
	for _, spelling := range t.blotter {
		text = strings.ReplaceAll(text, spelling, redacted)
	}
	return text
}

func bodyLimit(class history.Class) int {
	if class == history.Lookup {
		return 1 << 10
	}
	return 8 << 10
}

// clip also copies, so that a short text does not keep a long one alive.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return strings.Clone(text)
	}
	return strings.ToValidUTF8(text[:limit], "") + " […]"
}

// redactTrial goes over every text that came from the target. Texts are cut short only afterwards,
// so that no half of a secret is left.
func (t *Trial) redactTrial(outcome *result.Trial) {
	clean := func(texts ...*string) {
		for _, text := range texts {
			if *text = t.redact(*text); strings.Contains(*text, "uthorization") || strings.Contains(*text, "UTHORIZATION") {
				*text = loggedHeader.ReplaceAllString(*text, "${1}"+redacted)
			}
			*text = clip(*text, 10<<10)
		}
	}
	cleanMap := func(values map[string]string) map[string]string {
		cleaned := make(map[string]string, len(values))
		for name, value := range values {
			clean(&name, &value)
			cleaned[name] = value
		}
		return cleaned
	}
	cleanClaim := func(c *history.Claim) { clean(&c.Text, &c.Receipt, &c.Attempts, &c.Evidence) }
	h := outcome.History
	for i := range h.Requests {
		r := &h.Requests[i]
		clean(&r.Route, &r.URL, &r.Body, &r.Key, &r.IgnoredKey, &r.Response.Body)
		r.Header, r.Params, r.Response.Header = cleanMap(r.Header), cleanMap(r.Params), cleanMap(r.Response.Header)
	}
	h.Setting.Writes = slices.Clone(h.Setting.Writes)
	for i := range h.Setting.Writes {
		h.Setting.Writes[i].Params = cleanMap(h.Setting.Writes[i].Params)
	}
	for i := range h.Effects {
		clean(&h.Effects[i].ID, &h.Effects[i].Parent)
	}
	for i := range h.Claims {
		cleanClaim(&h.Claims[i])
	}
	for i := range h.Marks {
		clean(&h.Marks[i].Text)
	}
	for i := range outcome.Operations {
		cleanClaim(&outcome.Operations[i].Saw)
		cleanClaim(&outcome.Operations[i].Stored)
	}
	for i := range outcome.Findings {
		clean(&outcome.Findings[i].Message, &outcome.Findings[i].Observed)
	}
	for i := range outcome.Logs {
		clean(&outcome.Logs[i].Text)
	}
	clean(&outcome.Reason)
}
