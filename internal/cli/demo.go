package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/retrydrill/retrydrill/internal/drill"
	"github.com/retrydrill/retrydrill/internal/sample"
)

func demo() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use: "demo", Short: "Run a broken and a safe integration, and write their reports", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			for _, form := range []struct {
				name, story string
				exitCode    int
			}{
				{"broken", "A broken integration: it retries a payment under a new key.", 1},
				{"safe", "A safe integration: it keeps one key for the operation, and looks before it pays.", 0},
			} {
				fmt.Fprintf(cmd.OutOrStdout(), "== %s\n", form.story)
				exitCode, err := runSample(cmd, form.name, filepath.Join(out, form.name))
				if err != nil {
					return err
				}
				if exitCode != form.exitCode {
					return fmt.Errorf("the %s integration's run exited with %d, not %d", form.name, exitCode, form.exitCode)
				}
				fmt.Fprintln(cmd.OutOrStdout())
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Open %s to see what went wrong. Attach your own integration with \"retrydrill init\".\n",
				filepath.Join(out, "broken", "index.html"))
			return nil
		},
	}
	cmd.Flags().StringVar(&out, "out", drill.DefaultOut, "write the reports to `DIR`/broken and DIR/safe")
	return cmd
}

// runSample leaves the config beside the report, so that the rerun commands work.
// It runs it in a process of its own, because Ginkgo runs one suite in a process.
func runSample(cmd *cobra.Command, form, dir string) (exitCode int, _ error) {
	self, err := selfCommand()
	if err != nil {
		return 0, err
	}
	config := filepath.Join(dir, "demo.yaml")
	text := strings.Replace(starter, "RETRYDRILL demo-worker safe", self+" demo-worker "+form, 1)
	if err := errors.Join(os.MkdirAll(dir, 0o755), os.WriteFile(config, []byte(text), 0o644)); err != nil {
		return 0, err
	}
	binary, _ := os.Executable() // selfCommand has found it
	run := exec.CommandContext(cmd.Context(), binary, "run", "-c", config, "--out", dir)
	run.Args[0], run.Stdout, run.Stderr = os.Args[0], cmd.OutOrStdout(), cmd.ErrOrStderr()
	run.Cancel = func() error { return run.Process.Signal(os.Interrupt) }
	if err := run.Run(); run.ProcessState == nil {
		return 0, err
	}
	return run.ProcessState.ExitCode(), nil
}

func demoWorker() *cobra.Command {
	return &cobra.Command{
		Use: "demo-worker safe|broken", Hidden: true,
		ValidArgs: []string{"safe", "broken"}, Args: cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(cmd *cobra.Command, args []string) error {
			return sample.Deliver(cmd.Context(), cmd.OutOrStdout(), args[0] == "safe")
		},
	}
}

func demoAgent() *cobra.Command {
	return &cobra.Command{
		Use: "demo-agent", Hidden: true, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return sample.RunAgent(cmd.Context(), cmd.OutOrStdout()) },
	}
}
