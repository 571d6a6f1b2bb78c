package reports

import (
	"fmt"
	"strings"
	"time"
	"unicode"
)

// visible replaces what a reader could not see, or what would reorder the text around it, by a sign that it was there.
// Invalid UTF-8 becomes U+FFFD.
func visible(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r < ' ':
			return '␀' + r
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(s, "\r\n", "\n"))
}

// excerpt bounds a text where the whole of it is to be found elsewhere.
func excerpt(s string) string {
	const limit = 1500
	if len(s) > limit {
		s = strings.ToValidUTF8(s[:limit], "") + "…"
	}
	return visible(s)
}

func duration(ms float64) string {
	d := time.Duration(ms * float64(time.Millisecond))
	switch {
	case d < time.Second:
		return fmt.Sprintf("%.0f ms", ms)
	case d < 2*time.Minute:
		return fmt.Sprintf("%.3g s", d.Seconds())
	case d < time.Hour:
		return fmt.Sprintf("%.3g min", d.Minutes())
	case d < 72*time.Hour:
		return fmt.Sprintf("%.3g h", d.Hours())
	}
	return fmt.Sprintf("%.0f days", d.Hours()/24)
}

func capitalised(s string) string {
	for _, r := range s {
		return string(unicode.ToUpper(r)) + strings.TrimPrefix(s, string(r))
	}
	return s
}
