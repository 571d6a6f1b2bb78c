package openapi

import (
	"regexp/syntax"
	"slices"
	"strings"
)

// textMatching returns a short text that a pattern matches. It is empty for a pattern that Go cannot read.
func textMatching(pattern string) string {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return ""
	}
	var text strings.Builder
	writeMatch(&text, parsed)
	return text.String()
}

func writeMatch(text *strings.Builder, r *syntax.Regexp) {
	if text.Len() >= longestText {
		return
	}
	switch r.Op {
	case syntax.OpLiteral:
		text.WriteString(string(r.Rune))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		text.WriteByte('a')
	case syntax.OpCharClass:
		text.WriteRune(memberOf(r.Rune))
	case syntax.OpCapture, syntax.OpPlus, syntax.OpStar, syntax.OpAlternate:
		writeMatch(text, r.Sub[0])
	case syntax.OpRepeat:
		for range r.Min {
			writeMatch(text, r.Sub[0])
		}
	case syntax.OpConcat:
		for _, part := range r.Sub {
			writeMatch(text, part)
		}
	}
}

// memberOf prefers a letter or a digit among pairs of bounds.
func memberOf(ranges []rune) rune {
	for _, c := range "aA1" {
		for bounds := range slices.Chunk(ranges, 2) {
			if bounds[0] <= c && c <= bounds[1] {
				return c
			}
		}
	}
	if len(ranges) == 0 {
		return 'a'
	}
	return ranges[0]
}
