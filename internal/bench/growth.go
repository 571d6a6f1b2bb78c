package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/retrydrill/retrydrill/internal/peer/postgres/pgserver"
)

// load is something that an operation can have more and more of.
type load struct {
	name string
	// small is the lesser of the two sizes that are measured.
	small int
	// send does that much as a worker.
	send func(n int) error
}

var loads = []load{
	{"alike-writes", 50, func(n int) error { return pay(n, func(int) string { return "part" }) }},
	{"unlike-writes", 50, func(n int) error { return pay(n, inLetters) }},
	{"alike-statements", 400, func(n int) error { return insert(n, func(int) string { return "part" }) }},
	{"unlike-statements", 400, func(n int) error { return insert(n, inLetters) }},
	{"turns", 5, func(int) error { return converse(0) }},
	{"prompt-kib", 1434, converse},
	{"recipients", 100, sendMail},
}

// config returns that of a target which has n of the load. Program is this one.
func (l load) config(program string, n int) string {
	config := fmt.Sprintf("version: 1\ntarget:\n  deliver: '\"%s\" %s %s %d'\n  retry_horizon: 1h\n", program, asWorker, l.name, n)
	script := func(turns int) string {
		return "model:\n  turns:\n" + strings.Repeat("    - {tool: look}\n", turns-1) + "    - {say: Done.}\n"
	}
	switch {
	case l.name == "recipients":
		return config + "destination: smtp\npromise: at-most-once\n"
	case l.isWrites():
		config += fmt.Sprintf("expect: {payment: %d}\n", n)
	case l.name == "turns":
		config += script(n)
	case l.name == "prompt-kib":
		config += script(2)
	case l.needsDatabase():
		config += "  postgres: true\n  migrate: '\"" + program + "\" " + asWorker + " migrate 0'\n"
	}
	return config + "destination: stripe-v1\n"
}

// trial names one trial. Among many writes, the plain name would select one for each.
func (l load) trial() string {
	if l.isWrites() {
		return "lost-response/reset-write-2"
	}
	return "lost-response/reset"
}

func (l load) isWrites() bool { return strings.HasSuffix(l.name, "-writes") }

func (l load) needsDatabase() bool { return strings.HasSuffix(l.name, "-statements") }

// cost is what one run took. The CPU time includes the workers', and the memory is that of the largest process.
type cost struct {
	cpu            time.Duration
	memory, stored int64
}

// growth compares a run of one trial with the same run at ten times the load.
func (b *bench) growth() error {
	fmt.Println("\nEach size is run once.")
	fmt.Println("\n| Load | Sizes | CPU time | Peak memory | report.json |\n|---|---|---|---|---|")
	for _, l := range loads {
		if l.needsDatabase() && os.Getenv(pgserver.URLVariable) == "" {
			fmt.Printf("| %s | not measured: set %s | | | |\n", l.name, pgserver.URLVariable)
			continue
		}
		small, err := b.costOf(l, l.small)
		if err != nil {
			return err
		}
		large, err := b.costOf(l, 10*l.small)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %d, %d | %s | %s | %s |\n", l.name, l.small, 10*l.small, grown(small.cpu.Seconds(), large.cpu.Seconds(), "s"),
			grown(float64(small.memory)/1e6, float64(large.memory)/1e6, "MB"), grown(float64(small.stored)/1e6, float64(large.stored)/1e6, "MB"))
	}
	return nil
}

func grown(small, large float64, unit string) string {
	return fmt.Sprintf("%.2f, %.2f %s (%.1fx)", small, large, unit, large/small)
}

func (b *bench) costOf(l load, n int) (cost, error) {
	program, err := os.Executable()
	if err != nil {
		return cost{}, err
	}
	config := b.path("growth.yaml")
	if err := os.WriteFile(config, []byte(l.config(program, n)), 0o600); err != nil {
		return cost{}, err
	}
	run := exec.CommandContext(b.ctx, b.path("retrydrill"), "run", "-c", config, "--out", b.path("report"), "--seed", "1", "--scenario", l.trial())
	if out, err := run.CombinedOutput(); err != nil {
		return cost{}, fmt.Errorf("%d %s: %w\n%s", n, l.name, err, out)
	}
	report, err := os.Stat(filepath.Join(b.path("report"), "report.json"))
	if err != nil {
		return cost{}, err
	}
	memory := run.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "linux" { // it counts KiB, where macOS counts bytes
		memory <<= 10
	}
	return cost{run.ProcessState.UserTime() + run.ProcessState.SystemTime(), memory, report.Size()}, nil
}
