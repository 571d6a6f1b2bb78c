package main

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"sync/atomic"
	"syscall"

	"github.com/retrydrill/retrydrill/fakes"
	"github.com/retrydrill/retrydrill/internal/config"
)

// bare runs a config's commands with no harness, against a mock that is already listening.
type bare struct {
	config    *config.Config
	mock      *httptest.Server
	fake      atomic.Pointer[fakes.Fake]
	variables config.Variables
	// hangUp has the mock close the connection in place of its next response.
	hangUp atomic.Bool
}

var buildLine = regexp.MustCompile(`(?m)^build:.*$`)

// built returns a copy of an example's config without its build step, for the same folder.
func built(path string) (string, error) {
	text, err := os.ReadFile(path)
	if err != nil || !buildLine.Match(text) {
		return path, err
	}
	text = regexp.MustCompile(`\.bin/`).ReplaceAll(buildLine.ReplaceAll(text, nil), []byte("./"))
	copied := filepath.Join(filepath.Dir(path), ".bin", "built.yaml")
	return copied, os.WriteFile(copied, text, 0o644)
}

func newBare(path string) (*bare, error) {
	c, err := config.Load(path)
	if err != nil {
		return nil, err
	}
	b := &bare{config: c}
	b.mock = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost && b.hangUp.Swap(false) {
			b.fake.Load().ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}
		b.fake.Load().ServeHTTP(w, r)
	}))
	return b, nil
}

// trial gives the commands a fresh mock and, if they keep any, fresh state. It checks that one payment was made.
func (b *bare) trial(url string, steps func() error) error {
	fake, err := fakes.New("stripe-v1")
	if err != nil {
		return err
	}
	b.fake.Store(fake)
	b.variables = config.Variables{
		"PATH": os.Getenv("PATH"), "HOME": os.Getenv("HOME"), "DRILL_URL": url, "DRILL_API_KEY": "sk_test_bench",
		"DRILL_OP": "op-1", "DRILL_TENANT": "tenant-1", "DRILL_AMOUNT": "4711", "DRILL_TEXT": "Order-1",
	}
	if b.config.Target.Setup != "" {
		state, err := os.MkdirTemp("", "retrydrill-bare-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(state)
		b.variables["DRILL_STATE_DIR"] = state
		if err := b.command(b.config.Target.Setup).Run(); err != nil {
			return fmt.Errorf("setup: %w", err)
		}
	}
	if err := steps(); err != nil {
		return err
	}
	if len(b.config.Target.Start) == 0 { // a server's steps include reading its status
		b.do(b.config.Target.Recover, b.config.Target.Status)
	}
	if payments := len(slices.DeleteFunc(fake.Effects(), func(e fakes.Effect) bool { return e.Kind != "payment" })); payments != 1 {
		return fmt.Errorf("a trial without the harness made %d payments", payments)
	}
	return nil
}

// do runs actions. Their exit codes are claims, and only the effects are checked.
func (b *bare) do(actions ...*config.Action) {
	for _, action := range actions {
		if action != nil {
			_, _ = b.command(action.Command).Output()
		}
	}
}

func (b *bare) command(line string) *exec.Cmd {
	cmd := exec.Command("/bin/sh", "-c", line)
	cmd.Dir, cmd.SysProcAttr = b.config.Dir, &syscall.SysProcAttr{Setpgid: true}
	all := maps.Clone(b.variables)
	for name, value := range b.config.Target.Env {
		all[name] = b.variables.Expand(value, nil)
	}
	for name, value := range all {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}
