package source

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/history"
)

func TestNotesArePairedWithRequests(t *testing.T) {
	notes, err := NewNotes(t.TempDir(), ".")
	if err != nil {
		t.Fatal(err)
	}
	defer notes.Close()
	hook, err := os.OpenFile(notes.Variables()["RETRYDRILL_SOURCE_NOTES"], os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer hook.Close()
	for _, step := range []struct {
		name, written string
		on            Connection
		want          history.Source
	}{
		{"a note", "1\t9\ta.py\t3\tpay\n1\t8\tb.py\t4\t\n", Connection{1, 9}, history.Source{File: "a.py", Line: 3, Function: "pay"}},
		{"a note serves one request", "", Connection{1, 9}, history.Source{}},
		{"the same port of another worker", "", Connection{1, 8}, history.Source{File: "b.py", Line: 4}},
		{"half a note", "2\t9\ta.py\t1", Connection{2, 9}, history.Source{}},
		{"its other half", "2\t\n", Connection{2, 9}, history.Source{File: "a.py", Line: 12}},
		{"a file outside the folder", "3\t9\t../a.py\t1\t\n", Connection{3, 9}, history.Source{}},
		{"two notes before one request", "4\t9\n4\t9\ta.py\t2\t\n", Connection{4, 9}, history.Source{}},
		{"a later note on that connection", "4\t9\ta.py\t3\t\n", Connection{4, 9}, history.Source{}},
	} {
		if _, err := hook.WriteString(step.written); err != nil {
			t.Fatal(err)
		}
		if got := notes.Take(step.on); got != step.want {
			t.Errorf("%s: got %+v, want %+v", step.name, got, step.want)
		}
	}
}

func FuzzParseNote(f *testing.F) {
	for _, seed := range []string{"1\t2", "1\t2\tshop/tasks.py\t38\tsend", "1\t2\t/etc/x\t1\t", "1\t2\ta\x1b.py\t-1\t\t", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		n, ok := parseNote(text)
		if s := n.source; ok && s != (history.Source{}) {
			if s.Line < 1 || !filepath.IsLocal(s.File) || strings.ContainsAny(s.File+s.Function, "\x00\x1b\t\r\n") {
				t.Errorf("%q gives %+v", text, s)
			}
		}
	})
}
