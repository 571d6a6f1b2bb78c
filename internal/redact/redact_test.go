package redact

import (
	"encoding/base64"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestASecretIsHiddenInEverySpelling(t *testing.T) {
	s := New(`s3cr"et /é`)
	for _, text := range []string{`s3cr"et /é`, `s3cr\"et /é`, `s3cr\"et /\u00e9`, "s3cr%22et+%2F%C3%A9", "s3cr%22et%20%2F%C3%A9",
		"s3cr%22et%20/%C3%A9", `s3cr\"et \/\u00e9`, `s3cr\\\"et /é`} {
		if got := s.Text("<" + text + ">"); got != "<"+Placeholder+">" {
			t.Errorf("%s became %s", text, got)
		}
	}
}

func TestEachLineOfASecretIsHidden(t *testing.T) {
	if got := New("first-line\nsecond-line").Text("  | first-line\n  | second-line"); got != "  | [redacted]\n  | [redacted]" {
		t.Errorf("got %q", got)
	}
}

func TestASecretIsHiddenInsideBasicAuth(t *testing.T) {
	const secret = "hunter2-hunter2"
	for _, user := range []string{"", "a", "ab", "abc"} {
		for _, pair := range []string{user + ":" + secret, secret + ":" + user} {
			encoded := base64.StdEncoding.EncodeToString([]byte(pair))
			got := New(secret).Text(encoded)
			// All that may stay is the user's part, and a letter on each side that the two share.
			if left := len(got) - len(Placeholder); !strings.Contains(got, Placeholder) || left > len(encoded)-len(secret)*4/3+2 {
				t.Errorf("%s (%s) became %s", encoded, pair, got)
			}
		}
	}
}

func TestACredentialThatWasSentIsHiddenInLogs(t *testing.T) {
	s, header := New(), map[string]string{"X-Api-Key": "live-0123456789", "Accept": "text/plain"}
	s.Credentials(header)
	if got := s.Text("using live-0123456789"); got != "using "+Placeholder || header["X-Api-Key"] != Placeholder || header["Accept"] != "text/plain" {
		t.Errorf("the log is %q, and the header %v", got, header)
	}
	if got := s.Text("> Authorization: Bearer never-sent"); got != "> Authorization: "+Placeholder {
		t.Errorf("the log is %q", got)
	}
}

func TestGeneratedValuesStayWhole(t *testing.T) {
	s := New("example.com", "5432", "5432-and-more")
	s.Keep("kim@example.com", "5432")
	if got, want := s.Value("kim@example.com 5432 example.com 5432-and-more"), "kim@example.com 5432 [redacted] [redacted]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLongValuesStillDifferAndCarryWhatWasGenerated(t *testing.T) {
	s, head := New(), strings.Repeat("x", 2*TextLimit)
	s.Keep("op-1", "op-2")
	one, other := s.Value(head+" op-1 a"), s.Value(head+" op-1 b")
	if one == other || len(one) > TextLimit || !strings.HasSuffix(one, " op-1") {
		t.Errorf("they end in %q and %q", one[len(one)-90:], other[len(other)-90:])
	}
}

func FuzzText(f *testing.F) {
	f.Add("Authorization: ['Basic abc']  secret \xff\xfe op-1")
	f.Add(strings.Repeat("é", TextLimit))
	f.Fuzz(func(t *testing.T, text string) {
		s := New("secret", "acted")
		s.Keep("op-1")
		got := s.Value(text)
		if !utf8.ValidString(got) || len(got) > TextLimit || strings.Contains(s.Text(text), "secret") {
			t.Errorf("%q became %q", text, got)
		}
		if again := s.Value(got); again != got {
			t.Errorf("%q became %q, and then %q", text, got, again)
		}
	})
}
