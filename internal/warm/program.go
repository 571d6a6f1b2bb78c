package warm

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/prometheus/procfs"

	"github.com/retrydrill/retrydrill/internal/process"
)

// program is one Python command, as the first clean run started it.
type program struct {
	dir   string
	words []string
	// steady has the entries of its environment that are the same in every trial, and varying the names of the others.
	steady, varying []string
	// imports is the file in which its processes have noted what they import.
	imports   string
	templates []*template
	// missed counts the starts that would have needed one more template.
	missed int
}

// describe reads a process that has yet to run its program. The key is equal for the starts that can share a template:
// the interpreter's own words are, and the program's arguments differ at most in those with digits, such as ids and ports.
func describe(pid int, executable string, arguments int, isSteady func(name string) bool) (key string, _ *program, err error) {
	proc, err := procfs.NewProc(pid)
	if err != nil {
		return "", nil, err
	}
	p := &program{}
	if p.words, err = proc.CmdLine(); err != nil || arguments >= len(p.words) || arguments < 0 {
		return "", nil, fmt.Errorf("reading the words of process %d: %w", pid, err)
	}
	if p.dir, err = proc.Cwd(); err != nil {
		return "", nil, err
	}
	environment, err := proc.Environ()
	for _, entry := range environment {
		if name, _, _ := strings.Cut(entry, "="); isSteady(name) {
			p.steady = append(p.steady, entry)
		} else {
			p.varying = append(p.varying, name)
		}
	}
	p.words[0] = executable
	own := len(p.words) - arguments
	plain := slices.DeleteFunc(slices.Clone(p.words[own:]), func(word string) bool { return strings.ContainsAny(word, "0123456789") })
	return strings.Join(slices.Concat([]string{p.dir}, p.words[:own], plain), "\x00"), p, err
}

// isHeavy reports whether it imports enough for a fork to be much cheaper. A script with only urllib and json does not.
func (p *program) isHeavy() bool {
	const fewest = 200
	text, _ := os.ReadFile(p.imports) // none were noted, then
	libraries := map[string]bool{}
	for line := range bytes.Lines(text) {
		if bytes.HasPrefix(line, []byte("library\t")) {
			libraries[string(line)] = true
		}
	}
	return len(libraries) >= fewest
}

// template is a process that forks itself on request.
type template struct {
	process process.Process
	// settled is closed once it is ready, or has failed.
	settled chan struct{}
	settle  func()
	// control is nil unless it is ready. It needs the Pool's lock.
	control *net.UnixConn
}

// room is how much of its own environment a fork can show in /proc, where it has to write over the template's.
const room = 32 << 10

// addTemplate needs the lock.
func (p *Pool) addTemplate(of *program) {
	if p.off || len(of.templates) == mostAlike || len(p.templates) == mostTemplates {
		return
	}
	running, err := p.start(context.Background(), process.Spec{
		Command: "cd " + shellescape.Quote(of.dir) + " && exec " + shellescape.QuoteCommand(of.words), Stdout: io.Discard, Stderr: io.Discard, Interactive: true,
		Env: append(slices.Clone(of.steady), "RETRYDRILL_ROOM="+strings.Repeat(".", room),
			fmt.Sprintf("RETRYDRILL_TEMPLATE=%d\t%s\t%s", len(p.templates), of.imports, strings.Join(of.varying, " "))),
	})
	if err != nil {
		return // the starts stay cold
	}
	t := &template{process: running, settled: make(chan struct{})}
	t.settle = sync.OnceFunc(func() { close(t.settled) })
	of.templates, p.templates = append(of.templates, t), append(p.templates, t)
	p.running.Go(func() {
		defer t.settle()
		select {
		case <-running.Exited():
		case <-t.settled:
		case <-time.After(2 * time.Minute): // an import waits for something
			running.Close()
		}
	})
}
