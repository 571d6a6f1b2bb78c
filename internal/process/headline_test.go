package process

import (
	"strings"
	"testing"
)

func FuzzExcerpt(f *testing.F) {
	f.Add("TypeError: x\n  at a\nCaused by: b.Error\n  at c\n  at d\n", uint8(8))
	f.Fuzz(func(t *testing.T, log string, limit uint8) {
		tail := &Tail{Limit: int(limit) + 1}
		_, _ = tail.Write([]byte(log))
		if lines := tail.Excerpt(2); len(lines) > 6 || strings.Contains(strings.Join(lines, ""), "\n") {
			t.Errorf("%q gives %q", log, lines)
		}
	})
}
