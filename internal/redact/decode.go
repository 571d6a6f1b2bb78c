package redact

import (
	"encoding/hex"
	"encoding/json"
	"html"
	"mime"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/emersion/go-message/charset"
)

// Encoders differ in which characters they escape and where they break lines, so a secret's spellings cannot all be
// listed. Instead the text is decoded in every way that changes it, and each result is searched.

// mostLayers is how many encodings may lie on top of each other, as when a log quotes JSON that holds SQL.
const mostLayers = 3

// encoding is one way to escape text.
type encoding struct {
	// starts has the bytes with which an escape can begin.
	starts string
	// escape matches one at the start of a text.
	escape *regexp.Regexp
	decode func(escape string) string
}

func newEncoding(starts, escape string, decode func(string) string) encoding {
	return encoding{starts, regexp.MustCompile(`^(?:` + escape + `)`), decode}
}

const backslashEscape = `\\u[dD][89abAB][[:xdigit:]]{2}\\u[[:xdigit:]]{4}|\\u[[:xdigit:]]{4}|\\U[[:xdigit:]]{8}|` +
	`\\x[[:xdigit:]]{2}|\\[0-3][0-7]{2}|\\(?s:.)`

var (
	escapings = []encoding{
		// JSON, Go, Python, shells, MySQL, and PostgreSQL's escape strings, arrays, bytea and COPY. \xe9 is a byte or a letter.
		newEncoding(`\`, backslashEscape, func(e string) string { return unbackslash(e, false) }),
		newEncoding(`\`, backslashEscape, func(e string) string { return unbackslash(e, true) }),
		// SQL; CSV and PostgreSQL's rows; a quote inside a shell's quotes.
		newEncoding(`'`, `''`, func(string) string { return `'` }),
		newEncoding(`"`, `""`, func(string) string { return `"` }),
		newEncoding(`'`, `'\\''|'"'"'`, func(string) string { return `'` }),
		// URLs; quoted-printable with its soft line breaks.
		newEncoding(`%`, `%[[:xdigit:]]{2}`, unhex),
		newEncoding(`=`, `=[0-9A-F]{2}|=\r?\n`, unhex),
		newEncoding(`&`, `&#?\w{1,31};`, html.UnescapeString),
		newEncoding(`=`, `=\?[\w*-]+\?[bBqQ]\?[^?\s]*\?=(?:\s+=\?[\w*-]+\?[bBqQ]\?[^?\s]*\?=)*`, decodeWords),
	}
	// wrappings are undone last: base64 or hex over several lines, and a folded header, which keeps its space.
	wrappings = []encoding{
		newEncoding("\r\n", `[\r\n]+[ \t]*`, func(string) string { return "" }),
		newEncoding("\r\n", `[\r\n]+`, func(string) string { return "" }),
	}
)

func unbackslash(escape string, hexIsLetter bool) string {
	if escape[1] == 'u' {
		var text string
		if json.Unmarshal([]byte(`"`+escape+`"`), &text) == nil { // it joins a surrogate pair
			return text
		}
	}
	value, isLetter, _, err := strconv.UnquoteChar(escape, 0)
	switch {
	case escape == `\Z`: // MySQL's
		return "\x1a"
	case err != nil:
		return escape[1:]
	case isLetter || hexIsLetter:
		return string(value)
	}
	return string([]byte{byte(value)})
}

// unhex returns the byte in %XX or =XX, and nothing for a soft line break.
func unhex(escape string) string {
	value, _ := hex.DecodeString(escape[1:])
	return string(value)
}

// decodeWords decodes a run of RFC 2047 words.
func decodeWords(words string) string {
	text, err := (&mime.WordDecoder{CharsetReader: charset.Reader}).DecodeHeader(words)
	if err != nil {
		return words
	}
	return text
}

// span is a part of a text, by its offsets.
type span struct{ start, end int }

// view is a text with some encodings undone.
type view struct {
	text string
	// source is the view that it was decoded from, or nil for the text as it came.
	source *view
	edits  []edit
}

// edit is one escape: where it is in the source, and where its meaning is in the view.
type edit struct{ from, to span }

// viewsOf returns a text as it is, and each different text that decoding makes of it.
func viewsOf(text string) []*view {
	views := []*view{{text: text}}
	decode := func(sources []*view, encodings []encoding) {
		for _, source := range sources {
			for _, e := range encodings {
				v := e.undo(source)
				if v != nil && !slices.ContainsFunc(views, func(known *view) bool { return known.text == v.text }) {
					views = append(views, v)
				}
			}
		}
	}
	decoded := 0
	for range mostLayers {
		layer := views[decoded:]
		decoded = len(views)
		decode(layer, escapings)
	}
	decode(views, wrappings)
	return views
}

// undo returns nil if the source has nothing in this encoding.
func (e encoding) undo(source *view) *view {
	var decoded strings.Builder
	var edits []edit
	text, copied := source.text, 0
	for at := 0; ; {
		skip := strings.IndexAny(text[at:], e.starts)
		if skip < 0 {
			break
		}
		at += skip
		escape := e.escape.FindString(text[at:])
		if escape == "" {
			at++
			continue
		}
		if edits == nil {
			decoded.Grow(len(text))
		}
		decoded.WriteString(text[copied:at])
		start := decoded.Len()
		decoded.WriteString(e.decode(escape))
		copied = at + len(escape)
		edits = append(edits, edit{from: span{at, copied}, to: span{start, decoded.Len()}})
		at = copied
	}
	if edits == nil {
		return nil
	}
	decoded.WriteString(text[copied:])
	return &view{text: decoded.String(), source: source, edits: edits}
}

// original returns the part of the text as it came that a span was decoded from. It takes in whole escapes.
func (v *view) original(s span) span {
	for ; v.source != nil; v = v.source {
		s = span{v.sourceOf(s.start).start, v.sourceOf(s.end - 1).end}
	}
	return s
}

// sourceOf returns what one byte was decoded from.
func (v *view) sourceOf(at int) span {
	i := sort.Search(len(v.edits), func(i int) bool { return v.edits[i].to.start > at }) - 1
	if i < 0 {
		return span{at, at + 1}
	}
	last := v.edits[i]
	if at < last.to.end {
		return last.from
	}
	at += last.from.end - last.to.end
	return span{at, at + 1}
}
