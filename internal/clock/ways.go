package clock

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Ways are the means of moving a program's clock, as they were found to work on this machine.
type Ways struct {
	// library is the path of libfaketime, or empty.
	library string
	// dynamic says why libfaketime does not work, and golang why a patch does not.
	dynamic, golang error
}

// tellTime makes this binary print the time and end, since it is the one Go program that is sure to be here.
const tellTime = "RETRYDRILL_TELL_TIME"

func init() {
	if os.Getenv(tellTime) != "" {
		fmt.Println(time.Now().Unix())
		os.Exit(0)
	}
}

// Measure tries each way: it moves the clock, and asks a program for the time. It leaves a file in the folder.
func Measure(ctx context.Context, dir string) (Ways, error) {
	var ways Ways
	ways.library, ways.dynamic = FindFaketime()
	programs, err := NewPrograms(ways, filepath.Join(dir, "probe"))
	if err != nil {
		return ways, err
	}
	defer programs.Close()
	if err := programs.Set(ctx, Probe); err != nil || programs.watch == nil {
		return ways, err
	}

	self := exec.CommandContext(ctx, "/proc/self/exe")
	self.Env = []string{tellTime + "=1", "GORACE=atexit_sleep_ms=0"}
	if err := programs.ask(self); err != nil {
		ways.golang = fmt.Errorf("it is a Go program, and the patch for those does not work here: %w", err)
		if seen := programs.Report(); len(seen) > 0 && seen[0].Unmoved != "" {
			ways.golang = errors.New(seen[0].Unmoved)
		}
	}
	if ways.dynamic != nil {
		return ways, nil
	}
	date := exec.CommandContext(ctx, "date", "+%s")
	for name, value := range programs.Variables() {
		date.Env = append(date.Env, name+"="+value)
	}
	if err := programs.ask(date); err != nil {
		ways.dynamic = fmt.Errorf("libfaketime does not work here, as tried on date: %w", err)
	}
	return ways, nil
}

// ask runs a command that prints the time, and says why that is not ahead by Probe.
func (p *Programs) ask(cmd *exec.Cmd) (err error) {
	var said strings.Builder
	cmd.Stdout = &said
	earliest := time.Now().Add(Probe).Unix()
	p.Launch(func() { err = cmd.Start() })
	if err != nil {
		return err
	}
	defer RemoveFaketimeFiles(cmd.Process.Pid)
	if err := cmd.Wait(); err != nil {
		return err
	}
	const slack = 60 // the machine's own clock may be set meanwhile
	told, err := strconv.ParseInt(strings.TrimSpace(said.String()), 10, 64)
	if err != nil || told < earliest-slack || told > time.Now().Add(Probe).Unix()+slack {
		return errors.New("after a jump, it told the wrong time")
	}
	return nil
}
