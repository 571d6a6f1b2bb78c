package cli

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/retrydrill/retrydrill/internal/console"
	"github.com/retrydrill/retrydrill/internal/drill"
	"github.com/retrydrill/retrydrill/reports"
)

func (c *command) merge() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:     "merge --out DIR DIR...",
		Short:   "Join the reports of all shards of a run, and exit as that run would have",
		Example: "  retrydrill merge --out report report-1 report-2 report-3",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, dirs []string) error {
			report, err := reports.Merge(dirs)
			if err == nil {
				err = reports.Write(out, report)
			}
			if err != nil {
				return err
			}
			screen := console.New(cmd.OutOrStdout())
			screen.Summary(report)
			screen.Printf("Report: %s", filepath.Join(out, "index.html"))
			c.exitCode = report.ExitCode()
			return nil
		},
	}
	cmd.Flags().StringVar(&out, "out", drill.DefaultOut, "write the joined report to `DIR`")
	return cmd
}
