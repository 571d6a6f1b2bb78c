package reports

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/retrydrill/retrydrill/internal/result"
)

// Beyond this many trials nobody reads report.json by eye, and each trial takes one line.
const indentedTrials = 1000

func writeJSON(w *bufio.Writer, o *overview) error {
	head, err := json.MarshalIndent(struct {
		*result.Report
		Trials []result.Trial `json:"trials,omitempty"` // hides the report's, which follow one at a time
	}{Report: o.Report}, "", "  ")
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "%s,\n  \"trials\": [", bytes.TrimSuffix(head, []byte("\n}")))
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	if len(o.Trials) <= indentedTrials {
		encoder.SetIndent("    ", "  ")
	}
	separator := ""
	for _, t := range o.Trials {
		if t.Findings == nil {
			t.Findings = []result.Finding{}
		}
		text.Reset()
		if err := encoder.Encode(t.Unfolded()); err != nil {
			return fmt.Errorf("trial %s: %w", t.Name(), err)
		}
		fmt.Fprintf(w, "%s\n    %s", separator, bytes.TrimSpace(text.Bytes()))
		separator = ","
	}
	fmt.Fprint(w, "\n  ]\n}\n")
	return nil
}

// Read returns the report that Write left in dir.
func Read(dir string) (*result.Report, error) {
	path := filepath.Join(dir, jsonFile)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s has no %s; name a folder that a run wrote with --out", dir, jsonFile)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the report in %s: %w", dir, err)
	}
	var r result.Report
	// Unmarshal goes on past a field of the wrong type, so a newer format still tells its version.
	err = json.Unmarshal(bytes.TrimPrefix(text, []byte("\uFEFF")), &r)
	if r.Version > result.Version {
		return nil, fmt.Errorf("%s has format version %d, and this retrydrill reads up to version %d; upgrade retrydrill", path, r.Version, result.Version)
	}
	if err == nil {
		err = validate(&r)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged or is not a retrydrill report: %w", path, err)
	}
	return &r, nil
}

// validate refuses what Conclude would take for a pass.
func validate(r *result.Report) error {
	if r.Version < 1 {
		return errors.New(`it has no "version"`)
	}
	if r.Trials == nil {
		return errors.New(`it has no "trials"`)
	}
	for _, t := range r.Trials {
		if !slices.Contains(verdicts, t.Verdict) {
			return fmt.Errorf("trial %q has the unknown verdict %q", t.Name(), t.Verdict)
		}
	}
	return nil
}
