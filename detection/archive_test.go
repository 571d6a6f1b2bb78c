//go:build detection

package detection

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/retrydrill/retrydrill/internal/explain"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// archivePath is read by internal/explain/stored_test.go.
const archivePath = "../internal/explain/testdata/benchmark.jsonl.gz"

// archived is one line of that file.
type archived struct {
	// Name is the case, a space, and the trial.
	Name string `json:"name"`
	outline
	// History has no contracts and kinds in its setting if they are those of the line before.
	History *history.History `json:"history"`
}

func (a archived) caseName() string { return strings.Fields(a.Name)[0] }

// outline is a judgement without its words.
type outline struct {
	Verdict result.Verdict `json:"verdict"`
	// Findings are "SEVERITY RULE CAUSE", and Questions are ids.
	Findings  []string `json:"findings,omitempty"`
	Questions []string `json:"questions,omitempty"`
}

func outlineOf(t result.Trial) outline {
	o := outline{Verdict: t.Verdict}
	for _, f := range t.Findings {
		o.Findings = append(o.Findings, fmt.Sprint(f.Severity, " ", f.Rule, " ", f.Cause))
	}
	for _, q := range t.Questions {
		o.Questions = append(o.Questions, q.ID)
	}
	return o
}

// archive collects the benchmark's trials. Of those that one case judges alike under one name, it keeps one.
type archive struct {
	mu    sync.Mutex
	lines map[string]archived
}

func (a *archive) add(t *testing.T, trial result.Trial) {
	line := archived{strings.TrimPrefix(t.Name(), "TestBenchmark/") + " " + trial.Name(), outlineOf(trial), trial.History}
	slim(line.History)
	if got := outlineOf(explain.Conclude(line.History)); !reflect.DeepEqual(got, line.outline) {
		t.Errorf("slim drops something that the judge reads: %s is %v, and was %v", line.Name, got, line.outline)
	}
	t.Cleanup(func() {
		if !t.Failed() {
			a.put(line)
		}
	})
}

func (a *archive) put(line archived) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.lines[fmt.Sprint(line.Name, " ", line.outline)] = line
}

// keepOtherCases adds the file's trials of the cases that failed or did not run this time.
func (a *archive) keepOtherCases(t *testing.T) {
	packed, err := os.ReadFile(archivePath)
	if errors.Is(err, fs.ErrNotExist) {
		return
	}
	must(t, err)
	text, err := gzip.NewReader(bytes.NewReader(packed))
	must(t, err)
	fresh := map[string]bool{}
	for _, line := range a.lines {
		fresh[line.caseName()] = true
	}
	var before history.Setting
	for lines := json.NewDecoder(text); lines.More(); {
		var line archived
		must(t, lines.Decode(&line))
		if s := &line.History.Setting; s.Contracts == nil && s.Kinds == nil {
			s.Contracts, s.Kinds = before.Contracts, before.Kinds
		}
		if before = line.History.Setting; !fresh[line.caseName()] {
			a.put(line)
		}
	}
}

// slim drops the headers and bodies that the judge does not read. It only compares the bodies of requests.
func slim(h *history.History) {
	for i := range h.Requests {
		r := &h.Requests[i]
		maps.DeleteFunc(r.Header, func(name, _ string) bool { return name != "User-Agent" })
		maps.DeleteFunc(r.Response.Header, func(name, _ string) bool { return name != "Retry-After" })
		if r.Body != "" {
			r.Body = fmt.Sprintf("%.4x", sha256.Sum256([]byte(r.Body)))
		}
		if !r.DeclinedLater {
			r.Response.Body = ""
		}
	}
}

func (a *archive) write(t *testing.T) {
	var text bytes.Buffer
	var before history.Setting
	for _, key := range slices.Sorted(maps.Keys(a.lines)) {
		line := a.lines[key]
		if s := &line.History.Setting; reflect.DeepEqual(s.Contracts, before.Contracts) && slices.Equal(s.Kinds, before.Kinds) {
			s.Contracts, s.Kinds = nil, nil
		} else {
			before = *s
		}
		must(t, json.NewEncoder(&text).Encode(line))
	}
	root, err := filepath.Abs("..")
	must(t, err)
	portable := strings.NewReplacer(root+"/", "", filepath.Clean(os.TempDir())+"/", "$TMPDIR/")

	var packed bytes.Buffer
	w, err := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	must(t, err)
	_, err = portable.WriteString(w, text.String())
	must(t, err)
	must(t, w.Close())
	must(t, os.MkdirAll(filepath.Dir(archivePath), 0o755))
	must(t, os.WriteFile(archivePath, packed.Bytes(), 0o644))
	t.Logf("%s has %d trials in %d bytes", archivePath, len(a.lines), packed.Len())
}
