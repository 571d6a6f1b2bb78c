// Package console tells of a run on a terminal or in a CI log.
package console

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/fatih/color"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/retrydrill/retrydrill/internal/result"
)

// maxLines is how many trials a log gets a line each for. A longer run gets a line now and then.
const maxLines = 200

// Console shows a progress bar on a terminal, and plain lines elsewhere. It is for one goroutine at a time.
type Console struct {
	out                 io.Writer
	terminal            bool
	bar                 *progressbar.ProgressBar
	total, done, failed int
}

// New returns a Console that writes to out.
func New(out io.Writer) *Console {
	file, isFile := out.(*os.File)
	interactive := os.Getenv("CI") == "" && os.Getenv("TERM") != "dumb"
	return &Console{out: out, terminal: isFile && interactive && term.IsTerminal(int(file.Fd()))}
}

// Printf writes a line.
func (c *Console) Printf(format string, args ...any) {
	if c.bar != nil {
		_ = c.bar.Clear()
	}
	fmt.Fprintf(c.out, format+"\n", args...)
}

// Expect says how many trials there will be, at most.
func (c *Console) Expect(total int) {
	c.total = total
	if c.terminal {
		c.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(c.out), progressbar.OptionShowCount(),
			progressbar.OptionSetWidth(30), progressbar.OptionThrottle(50*time.Millisecond), progressbar.OptionClearOnFinish())
	}
}

// Finished tells of one trial. One that only asks a question gets no line, since Summary asks it once for all.
func (c *Console) Finished(t result.Trial) {
	c.done++
	if t.Verdict == result.Fail {
		c.failed++
	}
	switch {
	case c.bar != nil:
		c.bar.Describe(fmt.Sprintf("%d failed", c.failed))
		_ = c.bar.Set(c.done)
	case c.total <= maxLines:
		if !t.OnlyAsks() {
			c.Printf("%s %s", c.paint(t.Verdict, fmt.Sprintf("%-12s", t.Verdict)), plain(t.Title()))
		}
	case c.done%(c.total/20) == 0:
		c.Printf("%d of %d trials, %d failed", c.done, c.total, c.failed)
	}
}

func (c *Console) paint(verdict result.Verdict, text string) string {
	if !c.terminal {
		return text
	}
	return color.New(color.Bold, colours[verdict]).Sprint(text) // the library honours NO_COLOR
}

var colours = map[result.Verdict]color.Attribute{
	result.Pass: color.FgGreen, result.Fail: color.FgRed, result.Inconclusive: color.FgYellow, result.Skipped: color.Faint,
}
