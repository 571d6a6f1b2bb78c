// Package draft writes a config from what an application is seen to do.
//
// It runs the application in the sandbox, with nothing faked. Each address that it is refused names a store or a provider,
// which is added for the next round. That goes on until a round shows nothing new.
package draft

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/sandbox"
	"github.com/retrydrill/retrydrill/internal/target"
	"github.com/retrydrill/retrydrill/internal/trial"
)

// Options say what to run.
type Options struct {
	// Dir is the config's folder, in which the commands run.
	Dir string
	Application
	// Request is nil if the user is to be asked for one.
	Request *Request
	Console io.Writer
}

// form is what kind of program an application has turned out to be.
type form int

const (
	unknown  form = iota
	command       // it handles one operation, and exits
	server        // it listens
	consumer      // it runs on, and does not listen
)

// draft is what is known so far.
type draft struct {
	Options
	form form
	// port is 0 if a server listens on PORT.
	port int
	needs
	// asked is set once the user has had the chance to make a request.
	asked bool
	// last is the history of the latest round, and failure what went wrong in it.
	last    *history.History
	failure error
}

const mostRounds = 20

// Write returns the text of a config.
func Write(ctx context.Context, options Options) (string, error) {
	d := &draft{Options: options}
	for range mostRounds {
		text, form := d.render(false), d.form
		if err := d.round(ctx); err != nil {
			return "", err
		}
		if d.render(false) == text && d.form == form {
			break
		}
	}
	if d.form == unknown {
		return "", fmt.Errorf("the application did not get as far as a request or a port: %w\n"+
			"If it lacks a variable, put that before the command with a dummy value: it gets none of your shell's", d.failure)
	}
	return d.render(true), nil
}

// round runs the application once, with the config as it stands.
func (d *draft) round(ctx context.Context) error {
	c, err := d.load()
	if err != nil {
		return err
	}
	var mu sync.Mutex
	var refused []string
	run, err := trial.Open(ctx, c, trial.Options{Unknown: func(address string) {
		mu.Lock()
		defer mu.Unlock()
		refused = append(refused, address)
	}})
	if d.failure = err; err == nil {
		defer run.Close()
		if guard := run.Guard(); guard.Kind != sandbox.Namespaces {
			return fmt.Errorf("init needs network namespaces to see what an application does, and they are refused here (%w); "+
				"run it without a command, and fill in the config by hand", guard.Weaker)
		}
		o := run.Observe(ctx)
		d.observe(ctx, o)
		d.last, d.failure = o.Close()
	}
	mu.Lock()
	defer mu.Unlock()
	learned := d.learn(refused, d.last)
	for _, line := range learned {
		fmt.Fprintln(d.Console, line)
	}
	if err != nil && len(learned) == 0 {
		return err
	}
	// One that exits for want of a store or a provider may yet turn out to be a server.
	if d.form == unknown && len(learned) == 0 && len(d.Roles) == 1 && (d.sent() || len(d.others)+len(d.contracts) > 0 || errors.Is(d.failure, target.ErrExitedWell)) {
		d.form = command
	}
	return ctx.Err()
}

// sent reports whether the latest round made a write.
func (d *draft) sent() bool {
	return d.last != nil && slices.ContainsFunc(d.last.Requests, func(r history.Request) bool { return r.Class == history.Write })
}

func (d *draft) observe(ctx context.Context, o *trial.Observation) {
	if d.form == command {
		o.Deliver()
		return
	}
	ports, running := o.Start()
	switch {
	case !running:
	case len(ports) == 0 && d.form != server:
		d.form = consumer
	case d.form != server:
		d.form, d.port = server, webPort(ctx, o, ports)
	case d.Request != nil:
		o.Deliver()
	case !d.asked:
		d.asked, d.Request = true, ask(ctx, d.Console, dialing(o, d.port))
	}
}

// webPort prefers the port that the server was given, and then one that speaks HTTP.
func webPort(ctx context.Context, o *trial.Observation, ports []int) int {
	slices.Sort(ports)
	for _, port := range ports {
		if port == 0 || len(ports) == 1 || speaksHTTP(ctx, dialing(o, port)) {
			return port
		}
	}
	return ports[0]
}

func (d *draft) load() (*config.Config, error) {
	dir, err := os.MkdirTemp("", "retrydrill-init-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "draft.yaml")
	if err := os.WriteFile(path, []byte(d.render(false)), 0o600); err != nil {
		return nil, err
	}
	c, err := config.Load(path)
	if err != nil {
		return nil, fmt.Errorf("what the application did makes no config: %w", err)
	}
	c.Dir = d.Dir
	return c, nil
}
