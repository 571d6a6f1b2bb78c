package redact

import (
	"encoding/base64"
	"html"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestASecretIsHiddenInTheEncodingsOfDriversAndMailers(t *testing.T) {
	s := New("it's \"a\\b\"\t<é😀>=$x")
	for name, text := range map[string]string{
		"SQL":                 "it''s \"a\\b\"\t<é😀>=$x",
		"an escape string":    "it''s \"a\\\\b\"\t<é😀>=$x",
		"MySQL":               `it\'s \"a\\b\"\t<é😀>=$x`,
		"an array in SQL":     `it''s \\"a\\\\b\\"` + "\t<é😀>=$x",
		"a row, or CSV":       "it's \"\"a\\b\"\"\t<é😀>=$x",
		"COPY":                `it's "a\\b"\t<é😀>=$x`,
		"bytea in hex":        "697427732022615c6222093cc3a9f09f98803e3d2478",
		"bytea in octal":      `it's "a\\b"\011<\303\251\360\237\230\200>=$x`,
		"quoted-printable":    "it's \"a=\r\n\\b\"=09<=C3=A9=F0=9F=\r\n=98=80>=3D$x",
		"that in a log":       `it\'s "a=\r\n\\b"=09<=C3=A9=F0=9F=\r\n=98=80>=3D$x`,
		"Q words":             "=?utf-8?q?it=27s_=22a=5Cb?=\r\n =?utf-8?q?=22=09=3C=C3=A9=F0=9F=98=80=3E=3D=24x?=",
		"B words":             "=?utf-8?b?aXQncw==?=\r\n =?UTF-8?B?ICJhXGIiCTzDqfCfmIA+PSR4?=",
		"a folded header":     "it's\r\n \"a\\b\"\t<é😀>=$x",
		"HTML":                "it&#x27;s &quot;a\\b&#34;\t&lt;&eacute;&#128512;&gt;=$x",
		"JSON":                `it\u0027s \"a\\b\"\t\u003C\u00e9\ud83d\ude00\u003e\u003d$x`,
		"Python's ascii":      `it\'s "a\\b"\t<\xe9\U0001f600>=$x`,
		"Python's bytes":      `it\'s "a\\b"\t<\xc3\xa9\xf0\x9f\x98\x80>=$x`,
		"shlex":               "it'\"'\"'s \"a\\b\"\t<é😀>=$x",
		"a shell's trace":     "it'\\''s \"a\\b\"\t<é😀>=$x",
		"printf %q":           `it\'s\ \"a\\b\"\` + "\t" + `\<é😀\>=\$x`,
		"HTML in SQL in JSON": `it''s \u0026quot;a\\b\u0026quot;\t\u0026lt;é😀\u0026gt;=$x`,
	} {
		if got := s.Text(`a\n%20 (` + text + `) &amp;`); got != `a\n%20 (`+Placeholder+`) &amp;` {
			t.Errorf("%s: %s became %s", name, text, got)
		}
	}
}

func TestASecretIsHiddenInWrappedBase64(t *testing.T) {
	const secret, width = "hunter2-hunter2-hunter2", 76
	for before := 30; before < 60; before++ {
		encoded := base64.StdEncoding.EncodeToString([]byte(strings.Repeat("x", before) + secret + strings.Repeat("y", 30)))
		for _, lineBreak := range []string{"\n", "\r\n", "\r\n\t", `\r\n`} {
			got := strings.ReplaceAll(New(secret).Text(encoded[:width]+lineBreak+encoded[width:]), lineBreak, "")
			if left := len(got) - len(Placeholder); left > len(encoded)-len(secret)*4/3+2 {
				t.Errorf("after %d bytes, with %q: got %s", before, lineBreak, got)
			}
		}
	}
}

func TestWhatACutLeavesOfASecretIsHidden(t *testing.T) {
	const secret = "correct horse's battery"
	for text, want := range map[string]string{
		Clip("key: "+secret, 15):                     "key: [redacted] […]",
		Clip("key=correct%20horse%27s", 21):          "key=[redacted]%2 […]",
		"Failing row contains (correct horse''...).": "Failing row contains ([redacted]...).",
		"'correct h...s battery'":                    "'[redacted]...[redacted]'",
		"that is correct, so far...":                 "that is correct, so far...",
	} {
		if got := New(secret).Text(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

// However a secret is escaped, and whatever comes before it, it is found.
func FuzzEncodedSecret(f *testing.F) {
	f.Add(`it's "a\b" é`, "=?utf-8?q?a?= &amp; %2 \\u12 ...")
	f.Fuzz(func(t *testing.T, secret, before string) {
		if !utf8.ValidString(secret) || len(secret)+len(before) > 500 {
			t.Skip()
		}
		secret = "Start" + secret + "End"
		for _, encoded := range []string{strconv.QuoteToASCII(secret), html.EscapeString(secret), url.QueryEscape(secret), strings.ReplaceAll(secret, "'", "''")} {
			if got := New(secret).replace(before + " : " + encoded); strings.HasSuffix(strings.TrimRight(got, `"`), "End") {
				t.Errorf("%q became %q", encoded, got)
			}
		}
	})
}

func BenchmarkText(b *testing.B) {
	s := New("sk_test_0123456789abcdefghijklmn", "it's a secret")
	text := strings.Repeat(`{"url": "https://shop.test/?a=1&b=%20", "note": "", "text": "say \"hi\""}`+"\n", 20)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		s.Text(text)
	}
}
