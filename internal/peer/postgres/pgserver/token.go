package pgserver

import (
	"regexp"
	"strings"
)

// token is a piece of SQL. The texts of all tokens, joined, are the SQL again.
type token struct {
	text string
	kind tokenKind
}

type tokenKind int

const (
	blank  tokenKind = iota // spaces or a comment
	word                    // a keyword, a name without quotes or a number
	quoted                  // a string in single quotes or between dollar tags
	other
)

var dollarTag = regexp.MustCompile(`^\$(?:[A-Za-z_[:^ascii:]][\w[:^ascii:]]*)?\$`)

// tokens splits SQL where the server does, as far as strings, quoted names and comments go. The lexer that describes
// statements takes a backslash in any string for an escape, which would not do for changing them.
func tokens(sql string) (all []token) {
	for sql != "" {
		length, kind := nextToken(sql)
		all, sql = append(all, token{sql[:length], kind}), sql[length:]
	}
	return all
}

// nextToken measures the first token. One that is never closed takes the rest, and is of no kind.
func nextToken(sql string) (length int, kind tokenKind) {
	switch first := sql[0]; {
	case first <= ' ':
		length, kind = 1, blank
	case strings.HasPrefix(sql, "--"):
		length, kind = strings.IndexAny(sql, "\r\n"), blank
		if length < 0 {
			length = len(sql)
		}
	case strings.HasPrefix(sql, "/*"):
		length, kind = commentLength(sql), blank
	case first == '\'':
		length, kind = quotedLength(sql, 0, false), quoted
	case first == '"':
		length, kind = quotedLength(sql, 0, false), other
	case strings.HasPrefix(sql, "E'") || strings.HasPrefix(sql, "e'"):
		length, kind = quotedLength(sql, 1, true), other
	case first == '$' && dollarTag.MatchString(sql):
		tag := dollarTag.FindString(sql)
		if body, _, closed := strings.Cut(sql[len(tag):], tag); closed {
			length, kind = len(body)+2*len(tag), quoted
		}
	case isInWord(first):
		for kind = word; length < len(sql) && (isInWord(sql[length]) || sql[length] == '$'); {
			length++
		}
	case strings.HasPrefix(sql, "::") || strings.HasPrefix(sql, ":="):
		length, kind = 2, other
	default:
		length, kind = 1, other
	}
	if length == 0 {
		return len(sql), other
	}
	return length, kind
}

func isInWord(c byte) bool {
	return c >= 0x80 || c == '_' || ('0' <= c && c <= '9') || ('a' <= c && c <= 'z') || ('A' <= c && c <= 'Z')
}

// quotedLength returns the length up to the end of the quote that opens at an index, or 0. A doubled quote stands for itself.
func quotedLength(sql string, open int, backslashEscapes bool) int {
	for i := open + 1; i < len(sql); i++ {
		switch {
		case sql[i] == '\\' && backslashEscapes:
			i++
		case sql[i] != sql[open]:
		case i+1 < len(sql) && sql[i+1] == sql[open]:
			i++
		default:
			return i + 1
		}
	}
	return 0
}

// commentLength returns the length of a block comment, which may have others in it, or 0.
func commentLength(sql string) int {
	depth := 0
	for i := 0; i+1 < len(sql); i++ {
		switch sql[i : i+2] {
		case "/*":
			depth, i = depth+1, i+1
		case "*/":
			if depth, i = depth-1, i+1; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}
