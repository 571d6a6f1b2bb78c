// Package target runs the integration under test: it makes workers, asks things of them, and reads their claims.
package target

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/process"
	"github.com/retrydrill/retrydrill/internal/sandbox"
	"github.com/retrydrill/retrydrill/internal/warm"
	"github.com/retrydrill/retrydrill/internal/wire"
)

// Target holds what the trials of one operation share.
type Target struct {
	*common
	config *config.Config
	// servers has one for each protocol that the config asks for.
	servers []server
	// base is the environment that does not depend on the trial.
	base config.Variables
	// protocol is the MCP handshake that worked, once one has.
	protocol atomic.Pointer[string]
}

// common is what all operations of a run share.
type common struct {
	Authority *wire.Authority
	Guard     *sandbox.Guard
	// Warm is nil where every start is cold.
	Warm *warm.Pool

	dir     string
	janitor *process.Janitor
	runtime process.Runtime
	image   *process.Image
	// local runs commands on this machine, also where the workers are containers.
	local *process.Local
	// opened has the servers of every operation. Those of the stores serve them all.
	opened   []server
	services []serviceSource
	secrets  []string
	// immovable says why the clocks of programs cannot be moved, if they cannot.
	immovable error
	// strays is set once a process has been seen to leave its group.
	strays atomic.Bool
	// mark is on every process of the run, and a part of it on those of each of the sites so far.
	mark  process.Mark
	sites atomic.Uint64
	// listening has the roles that were seen to listen, once some have been.
	listening atomic.Pointer[config.Roles]
}

// Open prepares to run a config's target. The caller must Close it.
// Sealed also keeps it from the servers on this machine's loopback.
func Open(ctx context.Context, c *config.Config, sealed bool) (*Target, error) {
	if err := makeTempDirAbsolute(); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "retrydrill-")
	if err != nil {
		return nil, fmt.Errorf("making the run's folder: %w", err)
	}
	t := &Target{config: c, common: &common{dir: dir, mark: process.NewMark()}}
	if t.janitor, err = process.NewJanitor(dir); err != nil {
		os.Remove(dir)
		return nil, err
	}
	if err := t.open(ctx, sealed); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

func (t *Target) open(ctx context.Context, sealed bool) (err error) {
	// A worker may run as another user. Nobody can list the folder, and so find a trial's.
	if err := os.Chmod(t.dir, 0o711); err != nil {
		return fmt.Errorf("making the run's folder: %w", err)
	}
	local := &process.Local{Dir: t.config.Dir, Janitor: t.janitor}
	t.runtime, t.local = local, local
	if t.Authority, err = wire.NewAuthority(); err != nil {
		return err
	}
	if err := os.Mkdir(t.shared(), 0o755); err != nil {
		return fmt.Errorf("making the run's folder: %w", err)
	}
	if err := t.openGuard(ctx, sealed); err != nil {
		return err
	}
	t.immovable = t.tryClocks(ctx)
	if name := t.config.Target.Image; name != "" {
		if t.image, err = process.FindImage(ctx, name, t.janitor); err != nil {
			return err
		}
		t.runtime = &process.Containers{Image: t.image, Dir: t.config.Dir}
	}
	if err := cmp.Or(t.openWarm(), t.openServers(ctx)); err != nil {
		return err
	}
	if err := t.findServices(ctx); err != nil {
		return err
	}
	return t.prepareEnvironment()
}

// For returns the Target of another operation of the same config. Closing either closes both.
func (t *Target) For(ctx context.Context, c *config.Config) (*Target, error) {
	other := &Target{common: t.common, config: c}
	if err := other.openServers(ctx); err != nil {
		return nil, err
	}
	return other, other.prepareEnvironment()
}

// Secrets lists the values that must not appear in any output.
func (t *Target) Secrets() []string { return t.secrets }

// Close ends whatever is left of the run, and removes its files.
func (t *Target) Close() {
	process.KillStrays(t.mark, "DRILL_STATE_DIR="+t.dir+string(filepath.Separator))
	t.Warm.Close()
	for _, s := range t.opened {
		s.Close()
	}
	if t.image != nil {
		t.image.Close()
	}
	for _, source := range t.services {
		source.close()
	}
	if t.Guard != nil {
		t.Guard.Close()
	}
	t.janitor.Close()
}

// Build runs the config's build command, if it has one, with the caller's own environment.
func Build(ctx context.Context, c *config.Config) error {
	if c.Build == "" {
		return nil
	}
	if err := makeTempDirAbsolute(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Minute)
	defer cancel()
	output := &process.Tail{Limit: logLimit}
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", c.Build)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = c.Dir, output, output, time.Second
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	if err := cmd.Run(); err != nil && !cmd.ProcessState.Success() {
		return withLog(fmt.Errorf("build (%s) failed: %w", c.Build, err), output)
	}
	return nil
}

// makeTempDirAbsolute keeps a relative TMPDIR right for the build and the workers, which run in the config's folder.
func makeTempDirAbsolute() error {
	if filepath.IsAbs(os.TempDir()) {
		return nil
	}
	dir, err := filepath.Abs(os.TempDir())
	if err != nil {
		return fmt.Errorf("finding TMPDIR: %w", err)
	}
	return os.Setenv("TMPDIR", dir)
}
