package postgres

import (
	"regexp"
	"strings"

	"github.com/DataDog/go-sqllexer"
)

var (
	standardString = regexp.MustCompile(`^'(?:[^']|'')*'?`)
	escapeString   = regexp.MustCompile(`^[Ee]'(?:[^'\\]|''|\\(?s:.))*'?`)
	quoteOrEscape  = regexp.MustCompile(`(')'|(\\.)`)
)

// tokenizer is sqllexer with PostgreSQL's rules for strings. The library ends a string at a doubled quote, and takes
// every backslash for an escape. That would cut a secret into pieces that redaction cannot recognise.
type tokenizer struct {
	// rest is the text that has not been read.
	rest  string
	lexer *sqllexer.Lexer
}

func newTokenizer(text string) *tokenizer {
	return &tokenizer{rest: text, lexer: sqllexer.New(text, sqllexer.WithDBMS(sqllexer.DBMSPostgres))}
}

func (t *tokenizer) next() sqllexer.Token {
	for _, form := range []*regexp.Regexp{standardString, escapeString} {
		if literal := form.FindString(t.rest); literal != "" {
			*t = *newTokenizer(t.rest[len(literal):])
			return sqllexer.Token{Type: sqllexer.STRING, Value: literal}
		}
	}
	token := *t.lexer.Scan()
	t.rest = t.rest[min(len(token.Value), len(t.rest)):]
	return token
}

// valueOf returns a literal without its quotes. Backslash escapes stay as they were written.
func valueOf(literal string) string {
	inner, isString := strings.CutPrefix(strings.TrimLeft(literal, "Ee"), "'")
	if !isString {
		return strings.TrimPrefix(literal, "+")
	}
	inner = strings.TrimSuffix(inner, "'")
	if literal[0] != '\'' { // in an escape string, \' may stand right before a doubled quote
		return quoteOrEscape.ReplaceAllString(inner, "$1$2")
	}
	return strings.ReplaceAll(inner, "''", "'")
}
