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

// progressEvery is how often a log is told how far the run is.
const progressEvery = 10 * time.Second

// Console shows a progress bar on a terminal, and plain lines elsewhere. It is for one goroutine at a time.
type Console struct {
	out                 io.Writer
	terminal            bool
	bar                 *progressbar.ProgressBar
	total, done, failed int
	// costly counts the trials that take time.
	costly int
	// began is when the trials did, and told when a log was last told how far they are.
	began, told time.Time
	now         func() time.Time
}

// New returns a Console that writes to out.
func New(out io.Writer) *Console {
	file, isFile := out.(*os.File)
	interactive := os.Getenv("CI") == "" && os.Getenv("TERM") != "dumb"
	return &Console{out: out, now: time.Now, terminal: isFile && interactive && term.IsTerminal(int(file.Fd()))}
}

// Printf writes a line.
func (c *Console) Printf(format string, args ...any) {
	if c.bar != nil {
		_ = c.bar.Clear()
	}
	fmt.Fprintf(c.out, format+"\n", args...)
}

// Expect says how many trials there will be, at most, and how many of them have yet to be run.
func (c *Console) Expect(total, costly int) {
	c.total, c.costly, c.began, c.told = total, costly, c.now(), c.now()
	if c.terminal {
		c.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(c.out), progressbar.OptionShowCount(),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetWidth(30), progressbar.OptionThrottle(50*time.Millisecond), progressbar.OptionClearOnFinish())
	}
}

// Finished tells of one trial. One that only asks a question gets no line, since Summary asks it once for all.
func (c *Console) Finished(t result.Trial) {
	c.done++
	if t.Verdict == result.Fail {
		c.failed++
	}
	if c.bar != nil {
		c.bar.Describe(fmt.Sprintf("%d failed%s", c.failed, c.timeLeft()))
		_ = c.bar.Set(c.done)
		return
	}
	if c.total <= maxLines && !t.OnlyAsks() {
		c.Printf("%s %s", c.paint(t.Verdict, fmt.Sprintf("%-12s", t.Verdict)), plain(t.Title()))
	}
	if (c.total > maxLines && c.done%(c.total/20) == 0) || (c.done < c.total && c.now().Sub(c.told) >= progressEvery) {
		c.Printf("%d of %d trials, %d failed%s", c.done, c.total, c.failed, c.timeLeft())
		c.told = c.now()
	}
}

// timeLeft goes by the pace so far. It says nothing until a few trials have shown that.
func (c *Console) timeLeft() string {
	const enough = 3
	paid := max(0, c.done-(c.total-c.costly)) // the others come first
	if paid < enough || paid >= c.costly {
		return ""
	}
	left := c.now().Sub(c.began) / time.Duration(paid) * time.Duration(c.costly-paid)
	if left >= 2*time.Minute {
		return fmt.Sprintf(", about %.0f min left", left.Minutes())
	}
	return fmt.Sprintf(", about %.0f s left", max(left, time.Second).Seconds())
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
