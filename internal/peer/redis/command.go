package redis

import (
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
)

// command is one request of a client.
type command struct {
	// name is in capitals, and words are all that follows it.
	name  string
	words []string
	raw   []byte
	kind  kind
}

func (c command) runsScript() bool {
	return strings.HasPrefix(c.name, "EVAL") || strings.HasPrefix(c.name, "FCALL")
}

// touchesData reports whether it reads, writes or watches keys, rather than to set up a connection or the server.
func (c command) touchesData() bool { return c.kind.reads || c.kind.writes || c.name == "WATCH" }

// text is the same for commands that differ only in their values: "HSET order:?".
// A script is known by its digest, whether it comes as that or whole.
func (c command) text() string {
	text, key := c.name, max(c.kind.firstKey-1, 0)
	switch {
	case len(c.words) == 0:
		return text
	case c.runsScript():
		text, key = c.script(), 2
		if len(c.words) > 1 && c.words[1] == "0" {
			return text
		}
	case c.kind.firstKey == 0:
		return text
	}
	if key >= len(c.words) {
		return text
	}
	return text + " " + shapeOf(c.words[key])
}

func (c command) script() string {
	switch {
	case strings.HasPrefix(c.name, "FCALL"):
		return "FCALL " + c.words[0]
	case strings.HasPrefix(c.name, "EVALSHA"):
		return fmt.Sprintf("EVAL %.8s", strings.ToLower(c.words[0]))
	}
	return fmt.Sprintf("EVAL %.4x", sha1.Sum([]byte(c.words[0])))
}

var (
	segment = regexp.MustCompile(`[^:{}]+`)
	word    = regexp.MustCompile(`[[:alnum:]]+`)
	// generated matches a word with a digit, a long one without a vowel, and one that may be hexadecimal.
	generated = regexp.MustCompile(`(?i)\d|^[^aeiouy]{6,}$|^[a-f]{8,}$`)
)

// mayBeBase64 reports whether a text is long and has both cases. In base64, a - or _ does not end a word.
func mayBeBase64(text string) bool {
	return len(text) >= 16 && text != strings.ToLower(text) && text != strings.ToUpper(text)
}

// shapeOf puts a ? in place of the ids in a key: from a generated word to the next colon.
// A name that is taken for an id costs little, while an id that is taken for a name hides its statement.
func shapeOf(key string) string {
	return segment.ReplaceAllStringFunc(strings.ToValidUTF8(key, "?"), func(part string) string {
		if mayBeBase64(part) {
			return "?"
		}
		for _, at := range word.FindAllStringIndex(part, -1) {
			if generated.MatchString(part[at[0]:at[1]]) {
				return part[:at[0]] + "?"
			}
		}
		return part
	})
}

// statementOf describes one command, or the commands of a transaction.
func statementOf(commands []command, transaction bool) history.Statement {
	s := history.Statement{Store: store, Atomic: true}
	var texts []string
	for _, c := range commands {
		texts = append(texts, c.text())
		for _, value := range c.words {
			s.Values = append(s.Values, strings.ToValidUTF8(value, "\uFFFD"))
		}
	}
	texts = slices.Compact(texts)
	s.Name, s.SQL = strings.Join(texts, ", "), strings.Join(texts, "; ")
	if transaction {
		s.Name, s.SQL = "MULTI "+s.Name, "MULTI; "+s.SQL+"; EXEC"
	}
	s.ID = fmt.Sprintf("%.6x", sha256.Sum256([]byte(s.SQL)))
	return s
}
