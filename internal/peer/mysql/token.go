package mysql

import (
	"regexp"
	"strings"
)

type tokenKind int

const (
	blank   tokenKind = iota // spaces or a comment
	literal                  // a string or a number
	other
)

// The server runs what is in a /*! comment, so only its two ends are blank.
var (
	blankToken  = regexp.MustCompile(`^(?:\s+|#.*|--(?:[ \t\r].*|\n|$)|/\*M?!\d*|\*/|/\*(?s:.*?)(?:\*/|$))`)
	numberToken = regexp.MustCompile(`^(?:0x[[:xdigit:]]+|\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)\b`)
	nameToken   = regexp.MustCompile("^(?:[\\w$@.[:^ascii:]]|`[^`]*`)+")
)

// nextToken measures the first token of a text that is not empty. The value is that of a literal.
// The SQL lexer that PostgreSQL's relay uses takes "text" for a name, and would leave such values in the SQL.
func nextToken(text string, backslashEscapes bool) (length int, kind tokenKind, value string) {
	if text[0] == '\'' || text[0] == '"' {
		length, value = readString(text, backslashEscapes)
		return length, literal, value
	}
	if token := blankToken.FindString(text); token != "" {
		return len(token), blank, ""
	}
	if token := numberToken.FindString(text); token != "" {
		return len(token), literal, token
	}
	return max(1, len(nameToken.FindString(text))), other, ""
}

// readString undoes a string's escapes, so that redaction sees a secret whole. One that is never closed takes the rest.
func readString(text string, backslashEscapes bool) (length int, value string) {
	const escapes, meanings = "0bnrtZ", "\x00\b\n\r\t\x1a"
	var b strings.Builder
	for i, quote := 1, text[0]; i < len(text); i++ {
		c, hasNext := text[i], i+1 < len(text)
		switch {
		case c == '\\' && backslashEscapes && hasNext:
			i++
			if c = text[i]; strings.IndexByte(escapes, c) >= 0 {
				c = meanings[strings.IndexByte(escapes, c)]
			}
		case c == quote && hasNext && text[i+1] == quote:
			i++
		case c == quote:
			return i + 1, b.String()
		}
		b.WriteByte(c)
	}
	return len(text), b.String()
}
