package redact

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// needle is one spelling of a secret, and what is to stand in its place.
type needle struct{ text, placeholder string }

// search finds secrets in texts. It does not change once it is made.
type search struct {
	needles []needle
	// kept are the values that stay whole even where a secret is a part of one.
	kept []string
}

// hit is a place to hide.
type hit struct {
	span
	placeholder string
}

var (
	// cutMarks stand where a part of a text was left out, by us or by a program such as PostgreSQL.
	cutMarks = []string{clipMark, "…", "...", "[earlier output left out]"}
	// halfEscape is what a cut can leave of an escape.
	halfEscape = regexp.MustCompile(`[%=&\\][#\w]{0,8}$`)
)

// hide replaces the secrets in a text. Secrets that overlap get one placeholder, so that nothing is left of either.
func (s *search) hide(text string) string {
	if len(s.needles) == 0 || len(text) < shortestSecret {
		return text
	}
	var hits []hit
	for _, v := range viewsOf(text) {
		for _, h := range s.find(v.text) {
			hits = append(hits, hit{v.original(h.span), h.placeholder})
		}
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var hidden strings.Builder
	done := 0
	for _, h := range hits {
		if h.start >= done {
			hidden.WriteString(text[done:h.start])
			hidden.WriteString(h.placeholder)
		}
		done = max(done, h.end)
	}
	return hidden.String() + text[done:]
}

// find returns the secrets in a text, whole or cut, without decoding it.
func (s *search) find(text string) (hits []hit) {
	ends, starts := cutsIn(text)
	for _, n := range s.needles {
		for _, at := range slices.Concat(occurrences(text, n.text), remains(text, n.text, ends, starts)) {
			if !s.keeps(text, at) {
				hits = append(hits, hit{at, n.placeholder})
			}
		}
	}
	return hits
}

// keeps reports whether a span lies inside a value that stays whole, or touches a placeholder.
func (s *search) keeps(text string, at span) bool {
	around := func(start, end int) string { return text[max(start, 0):min(end, len(text))] }
	inside := func(value string) bool {
		return len(value) >= at.end-at.start && strings.Contains(around(at.end-len(value), at.start+len(value)), value)
	}
	reach := len(Placeholder) - 1
	touches := strings.Contains(around(at.start-reach, at.end+reach), Placeholder) && !strings.Contains(text[at.start:at.end], Placeholder)
	return touches || slices.ContainsFunc(s.kept, inside)
}

func occurrences(text, part string) (all []span) {
	for at := 0; ; {
		skip := strings.Index(text[at:], part)
		if skip < 0 {
			return all
		}
		all = append(all, span{at + skip, at + skip + len(part)})
		at += skip + len(part)
	}
}

// cutsIn returns the offsets at which a text breaks off, and those at which it resumes.
func cutsIn(text string) (ends, starts []int) {
	const longestEscape = 10
	for _, mark := range cutMarks {
		for _, at := range occurrences(text, mark) {
			ends, starts = append(ends, at.start), append(starts, at.end)
			if half := halfEscape.FindString(text[max(at.start-longestEscape, 0):at.start]); half != "" {
				ends = append(ends, at.start-len(half))
			}
		}
	}
	return ends, starts
}

// remains returns the starts of a secret that stand before a cut, and the ends of it that stand after one.
func remains(text, secret string, ends, starts []int) (all []span) {
	for _, end := range ends {
		for n := min(len(secret)-1, end); n >= shortestSecret; n-- {
			if text[end-n:end] == secret[:n] {
				all = append(all, span{end - n, end})
				break
			}
		}
	}
	for _, start := range starts {
		for n := min(len(secret)-1, len(text)-start); n >= shortestSecret; n-- {
			if text[start:start+n] == secret[len(secret)-n:] {
				all = append(all, span{start, start + n})
				break
			}
		}
	}
	return all
}
