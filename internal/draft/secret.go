package draft

import (
	"regexp"
	"strings"
)

// dummy takes the place of a secret. The fakes and the trial's stores accept any credentials.
const dummy = "dummy"

var (
	secretName = regexp.MustCompile(`(?i)secret|token|passw|\bpass\b|_pass\b|credential|auth|cookie|(api|access|private|stripe|signing|master)[-_]?key|_key\b`)
	// plainName ends the name of what only says where a secret is, or how it is used.
	plainName = regexp.MustCompile(`(?i)(file|path|dir|header|url|idempotency[-_]?key|author)$`)
	setting   = regexp.MustCompile(`([\w-]+)=("[^"]*"|'[^']*'|[^\s'"&]+)|(--[\w-]+) +([^\s-]\S*)`)
	inURL     = regexp.MustCompile(`(://[^/\s:@]*:)[^/\s@]+@`)
	wellKnown = regexp.MustCompile(`\b([sr]k_(live|test)_|whsec_|xox[a-z]-|gh[pousr]_|sk-)[\w-]{8,}`)
)

func isSecret(name string) bool { return secretName.MatchString(name) && !plainName.MatchString(name) }

// WithoutSecrets replaces what looks like a credential in a command or a URL.
func WithoutSecrets(text string) string {
	text = setting.ReplaceAllStringFunc(text, func(whole string) string {
		parts := setting.FindStringSubmatch(whole)
		if value := parts[2] + parts[4]; isSecret(parts[1]+parts[3]) && !strings.HasPrefix(strings.Trim(value, `"`), "$") {
			return strings.TrimSuffix(whole, value) + dummy
		}
		return whole
	})
	return wellKnown.ReplaceAllString(inURL.ReplaceAllString(text, "${1}"+dummy+"@"), "${1}"+dummy)
}
