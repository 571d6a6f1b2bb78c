// Package reports turns a run's results into index.html, report.json, junit.xml and summary.md, and reads them back.
// It starts nothing, and treats every string in a result as text that the target may have chosen.
package reports

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"github.com/retrydrill/retrydrill/internal/result"
)

// Report is the outcome of a run. Its fields are those of report.json, which docs/reference/report.md describes.
type Report = result.Report

const jsonFile = "report.json"

// A format streams one file. It need not check its writes: the writer keeps the first error for Flush.
type format func(*bufio.Writer, *overview) error

// Write puts the four files into dir, which it makes. Each is replaced atomically, one that fails
// does not keep back the others, and nothing else in dir is touched. It does not change r.
func Write(dir string, r *Report) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return fmt.Errorf("making the report's folder: %w", err)
	}
	o := newOverview(r)
	return cmp.Or(
		replace(filepath.Join(dir, jsonFile), writeJSON, o),
		replace(filepath.Join(dir, "index.html"), writePage, o),
		replace(filepath.Join(dir, "junit.xml"), writeJUnit, o),
		replace(filepath.Join(dir, "summary.md"), writeSummary, o),
	)
}

func replace(path string, write format, o *overview) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("writing %s: %w", path, err)
		}
	}()
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithStaticPermissions(0o644))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Cleanup()) }()
	w := bufio.NewWriterSize(file, 64<<10)
	if err := write(w, o); err != nil {
		return err
	}
	if err := w.Flush(); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}
