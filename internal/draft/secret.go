package draft

import (
	"regexp"
	"strings"
)

// dummy takes the place of a secret. The fakes and the trial's stores accept any credentials.
const dummy = "dummy"

var (
	secretName = regexp.MustCompile(`(?i)secret|token|passw|\bpass\b|_pass\b|credential|authorization|cookie|(api|access|auth|private|signing|master)[-_]?key|_key\b`)
	// plainName is that of a switch or a count, or of what only says where a secret is.
	plainName  = regexp.MustCompile(`(?i)^--no-|(file|path|dir|header|url|idempotency[-_]?key|tokens|enabled|eval|ttl)$`)
	plainValue = regexp.MustCompile(`(?i)^["']?(\$|(true|false|on|off|yes|no|none)["']?$)`)
	setting    = regexp.MustCompile(`([\w-]+)=("[^"]*"|'[^']*'|[^\s'"&]+)|(--[\w-]+) +("[^"]*"|'[^']*'|[^\s-]\S*)`)
	// afterSign matches a secret by what comes before it, which is its first group.
	afterSign = []*regexp.Regexp{
		regexp.MustCompile(`(?i)(\b(?:bearer|basic) +|\b[\w-]*(?:api-?key|token): *)[^\s'"$]+`),
		regexp.MustCompile(`((?:^|\s)(?:-u|--user) +['"]?[^\s:]+:)[^\s'"$]+`),
		regexp.MustCompile(`\b([sr]k_(?:live|test)_|whsec_|xox[a-z]-|gh[pousr]_|sk-)[\w-]{8,}`),
	}
	password = regexp.MustCompile(`(://[^/\s:@]*:)[^/\s@$]+@`)
	anyURL   = regexp.MustCompile(`://[^\s'"]+`)
	longWord = regexp.MustCompile(`[\w-]{16,}`)
	letter   = regexp.MustCompile(`[A-Za-z]`)
	digit    = regexp.MustCompile(`\d`)
)

func isSecret(name string) bool { return secretName.MatchString(name) && !plainName.MatchString(name) }

// WithoutSecrets replaces what looks like a credential in a command or a URL.
func WithoutSecrets(text string) string {
	text = setting.ReplaceAllStringFunc(text, func(whole string) string {
		parts := setting.FindStringSubmatch(whole)
		if value := parts[2] + parts[4]; isSecret(parts[1]+parts[3]) && !plainValue.MatchString(value) {
			return strings.TrimSuffix(whole, value) + dummy
		}
		return whole
	})
	for _, sign := range afterSign {
		text = sign.ReplaceAllString(text, "${1}"+dummy)
	}
	return anyURL.ReplaceAllStringFunc(password.ReplaceAllString(text, "${1}"+dummy+"@"), func(url string) string {
		return longWord.ReplaceAllStringFunc(url, blank)
	})
}

// blank keeps only the shape of a word in a URL that may be a token, since the application may check that.
func blank(word string) string {
	if word == strings.ToLower(word) && !digit.MatchString(word) {
		return word
	}
	return digit.ReplaceAllString(letter.ReplaceAllString(word, "x"), "0")
}

// wordsWithoutSecrets does that for words that no shell has to split.
func wordsWithoutSecrets(words []string) (plain []string) {
	before := ""
	for _, word := range words {
		name, value, sets := strings.Cut(word, "=")
		switch {
		case sets && before != "-c" && !strings.Contains(name, " ") && isSecret(name) && !plainValue.MatchString(value):
			plain = append(plain, name+"="+dummy)
		case strings.HasPrefix(before, "--") && !strings.Contains(before, "=") && isSecret(before) && !strings.HasPrefix(word, "-") && !plainValue.MatchString(word):
			plain = append(plain, dummy)
		case (before == "-u" || before == "--user") && strings.Contains(word, ":"):
			plain = append(plain, word[:strings.Index(word, ":")+1]+dummy)
		default:
			plain = append(plain, WithoutSecrets(word))
		}
		before = word
	}
	return plain
}
