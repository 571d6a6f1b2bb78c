package drill

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/retrydrill/retrydrill/internal/result"
	"github.com/retrydrill/retrydrill/reports"
)

var (
	errUnwritable = errors.New("the report cannot be written")
	errNotEnded   = errors.New("the run is still going, or it was killed")
)

// reserveOut writes the report of a run that has not ended. So a folder that cannot be written is found
// before the first trial, and a run that is killed leaves no earlier verdict behind.
func (d *Drill) reserveOut() error { return writeStopped(d.options.Out, d.report.Run, errNotEnded) }

// WithdrawReport replaces an earlier report in a folder by one that says why this run could not start.
// It leaves a folder without a report alone.
func WithdrawReport(out, tool string, why error) error {
	if _, err := os.Stat(filepath.Join(out, "report.json")); err == nil {
		return writeStopped(out, result.Run{Tool: tool, Started: time.Now().UTC()}, why)
	}
	return nil
}

func writeStopped(out string, run result.Run, why error) error {
	r := &result.Report{Version: result.Version, Run: run, Error: why.Error()}
	r.Conclude()
	if err := reports.Write(out, r); err != nil {
		return fmt.Errorf("%w to %s; name another folder with --out: %w", errUnwritable, out, err)
	}
	return nil
}
