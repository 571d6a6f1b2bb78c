package cli

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/retrydrill/retrydrill/internal/draft"
	"github.com/retrydrill/retrydrill/internal/drill"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

//go:embed init.yaml
var starter string

//go:embed init-agent.yaml
var agentStarter string

// initFlags are those of init.
type initFlags struct {
	path, procfile, migrate, request, data, source string
	headers                                        []string
	agent, specs                                   bool
}

func initConfig() *cobra.Command {
	var f initFlags
	cmd := &cobra.Command{
		Use: "init [-- COMMAND | PROCFILE]", Short: "Write a config: from what your application does, or a short one to fill in",
		Example: `  retrydrill init -- python3 shop.py
  retrydrill init --request "POST /orders" --data '{"id": "a-1", "amount": 900}' -- npm start
  retrydrill init Procfile
  retrydrill init --specs --source ../retrydrill`,
		RunE: f.run,
	}
	cmd.Flags().StringVarP(&f.path, "config", "c", drill.DefaultConfig, "the `FILE` to write")
	cmd.Flags().BoolVar(&f.agent, "agent", false, "write a config for an agent, with a scripted model")
	cmd.Flags().StringVar(&f.procfile, "procfile", "", "run the processes of this `FILE`")
	cmd.Flags().StringVar(&f.migrate, "migrate", "", "the `COMMAND` that makes the application's tables")
	cmd.Flags().StringVar(&f.request, "request", "", "for a server: the `REQUEST` that starts an operation, such as \"POST /orders\"; without it you are asked")
	cmd.Flags().StringVar(&f.data, "data", "", "the `BODY` of --request, as JSON or a form")
	cmd.Flags().StringArrayVar(&f.headers, "header", nil, "a `HEADER` of --request; may be repeated")
	cmd.Flags().BoolVar(&f.specs, "specs", false, "also add a folder chaos/ for your own Ginkgo specs, and a make target that runs them; an existing config is kept")
	cmd.Flags().StringVar(&f.source, "source", "", "with --specs: retrydrill's `SOURCE`, as a folder, a git URL with an optional #REF, or a .tar.gz")
	return cmd
}

func (f *initFlags) run(cmd *cobra.Command, args []string) error {
	if !f.specs {
		if cmd.Flags().Changed("source") {
			return errors.New("--source says what the specs are built from, and needs --specs")
		}
		return f.createConfig(cmd, args)
	}
	specs, err := planSpecs(f.source, f.path)
	if err != nil {
		return fmt.Errorf("%w. Nothing was changed", err)
	}
	if err := f.createConfig(cmd, args); errors.Is(err, errExists) {
		fmt.Fprintf(cmd.OutOrStdout(), "%s.\n", err)
	} else if err != nil {
		return err
	}
	return specs.write(cmd.OutOrStdout())
}

var errExists = errors.New("exists already, and was left as it is")

func (f *initFlags) createConfig(cmd *cobra.Command, args []string) error {
	if _, err := os.Lstat(f.path); err == nil {
		return fmt.Errorf("%s %w", f.path, errExists)
	}
	text, next, err := f.write(cmd, args)
	if err != nil {
		return err
	}
	if err = createFile(f.path, text); err == nil {
		fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s. %s\n", f.path, next)
	}
	return err
}

// createFile writes a new file, and never replaces one.
func createFile(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s %w", path, errExists)
	} else if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

// write returns the config, and what to do next.
func (f *initFlags) write(cmd *cobra.Command, args []string) (text, next string, err error) {
	if len(args) == 0 && f.procfile == "" {
		if f.request+f.data+f.migrate != "" || len(f.headers) > 0 {
			return "", "", errors.New("these flags describe an application; name its command after --, or its Procfile")
		}
		self, err := selfCommand()
		if text = starter; f.agent {
			text = agentStarter
		}
		return strings.Replace(text, "RETRYDRILL", self, 1), `Try it with "retrydrill run", then put your own command under deliver.`, err
	}
	options := draft.Options{Console: cmd.OutOrStdout()}
	if options.Application, err = f.application(args, cmd.ArgsLenAtDash() == 0); err != nil {
		return "", "", err
	}
	options.Migrate = cmp.Or(draft.WithoutSecrets(f.migrate), options.Migrate)
	if f.request+f.data != "" || len(f.headers) > 0 {
		if options.Request, err = draft.ParseRequest(f.request, f.headers, f.data); err != nil {
			return "", "", err
		}
	}
	if options.Dir, err = filepath.Abs(filepath.Dir(f.path)); err != nil {
		return "", "", err
	}
	text, err = draft.Write(cmd.Context(), options)
	return text, `Read the lines marked TODO, and then try it with "retrydrill run".`, err
}

func (f *initFlags) application(args []string, afterDashes bool) (draft.Application, error) {
	switch {
	case f.agent:
		return draft.Application{}, errors.New("--agent writes a config to fill in, and takes no command")
	case afterDashes && f.procfile == "":
		return draft.Command(args), nil
	case len(args) > 1 || (len(args) == 1 && f.procfile != ""):
		return draft.Application{}, errors.New("name one Procfile, or put a command after --")
	}
	path := f.procfile + strings.Join(args, "")
	text, err := yamlfile.ReadText(path)
	if err != nil {
		return draft.Application{}, fmt.Errorf("%s: %w; to run a command, put it after --", path, err)
	}
	application, err := draft.Procfile(string(text))
	if err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return application, err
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
