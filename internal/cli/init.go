package cli

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/retrydrill/retrydrill/internal/drill"
)

//go:embed init.yaml
var starter string

//go:embed init-agent.yaml
var agentStarter string

func initConfig() *cobra.Command {
	var path string
	var agent bool
	cmd := &cobra.Command{
		Use: "init", Short: "Write a short config that runs, to attach your own target to", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			self, err := selfCommand()
			if err != nil {
				return err
			}
			file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
			if errors.Is(err, fs.ErrExist) {
				return fmt.Errorf("%s exists already, and was left as it is", path)
			} else if err != nil {
				return err
			}
			text := starter
			if agent {
				text = agentStarter
			}
			_, err = file.WriteString(strings.Replace(text, "RETRYDRILL", self, 1))
			if err = errors.Join(err, file.Close()); err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s. Try it with \"retrydrill run\", then put your own command under deliver.\n", path)
			return nil
		},
	}
	cmd.Flags().StringVarP(&path, "config", "c", drill.DefaultConfig, "the `FILE` to write")
	cmd.Flags().BoolVar(&agent, "agent", false, "write one for an agent, with a scripted model")
	return cmd
}

// selfCommand returns how a shell in any folder can call this binary.
func selfCommand() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("finding the retrydrill binary: %w", err)
	}
	if onPath, _ := exec.LookPath("retrydrill"); onPath == self {
		return "retrydrill", nil
	}
	return shellescape.Quote(self), nil
}
