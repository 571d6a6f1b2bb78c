package postgres

import (
	"slices"
	"strings"
	"testing"

	"github.com/DataDog/go-sqllexer"
)

func TestAStringIsOneValueWhateverItHolds(t *testing.T) {
	q := readSQL(`INSERT INTO "é" /* it's */ VALUES ('it''s', 'a\', '''b''', E'c\'''d\\', '', $$e'f$$, date'g')`)[0]
	if want := []string{`it's`, `a\`, `'b'`, `c\''d\\`, ``, `$$e'f$$`, `g`}; !slices.Equal(q.values, want) {
		t.Errorf("got the values %q, want %q", q.values, want)
	}
	if want := `INSERT INTO "é" VALUES (?, ?, ?, ?, ?, ?, date?)`; q.sql != want {
		t.Errorf("got  %s\nwant %s", q.sql, want)
	}
}

// The tokens are the text, in order.
func FuzzTokenizer(f *testing.F) {
	f.Add(`select 'a''b', E'\'', "é", $x$'$x$, -1.5e3 -- '`)
	f.Fuzz(func(t *testing.T, text string) {
		read, tokens := "", newTokenizer(text)
		for token := tokens.next(); token.Type != sqllexer.EOF; token = tokens.next() {
			read += token.Value
		}
		if !strings.HasPrefix(text, read) {
			t.Errorf("%q was read as %q", text, read)
		}
	})
}
