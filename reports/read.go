package reports

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/retrydrill/retrydrill/internal/problem"
	"github.com/retrydrill/retrydrill/internal/result"
)

// maxReportBytes bounds the memory that Read takes.
const maxReportBytes = 1 << 30

// Read returns the report that a run or Write left in dir. Its report.json may have up to 1 GiB.
func Read(dir string) (*Report, error) {
	path := filepath.Join(dir, jsonFile)
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s has no %s; name a folder that a run wrote with --out", dir, jsonFile)
	case err != nil:
		return nil, fmt.Errorf("reading the report in %s: %w", dir, err)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file; name a folder that a run wrote with --out", path)
	case info.Size() > maxReportBytes:
		return nil, fmt.Errorf("%s is larger than the limit of 1 GiB; split the run into more shards, or lower --repeat", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("reading the report in %s: %w", dir, err)
	}
	defer file.Close()
	var r Report
	// Decoding goes on past a field of the wrong type, so a newer format still tells its version.
	err = decode(bufio.NewReader(file), &r)
	if r.Version > result.Version {
		return nil, fmt.Errorf("%s has format version %d, and this retrydrill reads up to version %d; upgrade retrydrill", path, r.Version, result.Version)
	}
	if err == nil {
		err = validate(&r)
	}
	if err == nil {
		err = migrateAdvisories(&r, file)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged or is not a retrydrill report: %w", path, err)
	}
	r.Problems = problem.List(&r)
	return &r, nil
}

// decode stops at the first byte that is not JSON, however much follows it.
func decode[T any](text *bufio.Reader, into *T) error {
	const byteOrderMark = "\uFEFF"
	if start, _ := text.Peek(len(byteOrderMark)); string(start) == byteOrderMark {
		_, _ = text.Discard(len(start)) // cannot fail after Peek
	}
	decoder := json.NewDecoder(text)
	if err := decoder.Decode(into); err != nil {
		return err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("more text follows the report")
	}
	return nil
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
