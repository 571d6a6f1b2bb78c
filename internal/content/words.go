package content

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode"
)

func inWord(text string, at int) bool {
	if at < 0 || at >= len(text) {
		return false
	}
	c := text[at]
	return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9')
}

// HasWord reports whether a word stands in a text with no letter or digit beside it.
func HasWord(text, word string) bool {
	for from := 0; word != ""; from++ {
		i := strings.Index(text[from:], word)
		if i < 0 {
			break
		}
		from += i
		if !inWord(text, from-1) && !inWord(text, from+len(word)) {
			return true
		}
	}
	return false
}

// WordsOf splits a value into letters and digits. A number is one word.
func WordsOf(value string) []string {
	if IsNumber(value) {
		return []string{Canonical(value)}
	}
	return strings.FieldsFunc(value, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.Is(unicode.So, r)
	})
}

// WordAt returns one of some words, or nothing if there are fewer.
func WordAt(words []string, at int) string {
	if at < len(words) {
		return words[at]
	}
	return ""
}

// Brief returns a value in canonical form or, if it is long, its start and a digest of it all. It does not change a brief value.
func Brief(value string) string {
	const longest, kept = 160, 120
	if len(value) <= longest {
		return Canonical(value)
	}
	return fmt.Sprintf("%s… (%.8x)", strings.ToValidUTF8(value[:kept], ""), sha256.Sum256([]byte(lower(value))))
}

// Same reports whether two values are equal but for letter case and the spelling of a number. Either may be Brief.
func Same(a, b string) bool { return a == b || strings.EqualFold(Brief(a), Brief(b)) }
