// Package cli is the command line: flags in, exit code out.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/retrydrill/retrydrill/internal/console"
	"github.com/retrydrill/retrydrill/internal/sandbox"
)

// version is set by ci/dist, through the linker.
var version string

// cannotRun is the exit code for bad input, and for a target or harness that could not run.
const cannotRun = 2

// command is the program's state.
type command struct {
	// reported is set once a run has come as far as its report, and exitCode is what that report asks for.
	reported bool
	exitCode int
}

// Main runs the command that the process's arguments name, and returns its exit code.
func Main() int {
	if len(os.Args) > 1 && slices.Contains([]string{"run", "explore", "replay", "init", "demo"}, os.Args[1]) {
		if exitCode, ranElsewhere := sandbox.Enter(); ranElsewhere {
			return exitCode
		}
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	// Signals stay caught, so that a second Ctrl-C or a closed pipe cannot cut the clean-up short.
	stops, brokenPipes := make(chan os.Signal, 1), make(chan os.Signal, 1)
	signal.Notify(stops, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	signal.Notify(brokenPipes, syscall.SIGPIPE)
	go func() {
		select {
		case <-stops:
			cancel()
		case <-ctx.Done():
		}
	}()

	var c command
	executed, err := c.root().ExecuteContextC(ctx)
	if err == nil {
		return c.exitCode
	}
	if !c.reported {
		err = errors.Join(err, withdrawReport(executed, os.Args[1:], err))
	}
	fmt.Fprintln(os.Stderr, "retrydrill:", console.Plain(err.Error()))
	return cannotRun
}

func (c *command) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "retrydrill",
		Short: "Find out whether an integration is safe to retry",
		Long: `retrydrill runs your real integration against a fake destination, breaks the exchange at exact points,
and counts the effects at the destination.

Exit codes: 0 pass; 1 a violation; 2 bad config, or could not run; 3 no violation, but something inconclusive.`,
		Example: `  retrydrill demo    # see a broken and a safe integration
  retrydrill init    # write retrydrill.yaml
  retrydrill run     # run every scenario`,
		Version:       toolVersion(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w (see: %s --help)", err, cmd.CommandPath())
	})
	root.AddCommand(c.run(), c.explore(), c.replay(), c.merge(), initConfig(), list(), demo(), demoWorker(), demoAgent(), schema(), &cobra.Command{
		Use: "version", Short: "Print the version", Args: cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) { fmt.Fprintln(cmd.OutOrStdout(), "retrydrill", toolVersion()) },
	})
	return root
}

func toolVersion() string {
	if build, ok := debug.ReadBuildInfo(); ok && version == "" {
		return build.Main.Version
	}
	return version
}
