package clock

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/need"
)

func measure(t *testing.T) Ways {
	need.Command(t, "faketime")
	ways, err := Measure(t.Context(), t.TempDir())
	NewWithT(t).Expect(err).To(Succeed())
	return ways
}

func open(t *testing.T, ways Ways) *Programs {
	programs, err := NewPrograms(ways, filepath.Join(t.TempDir(), "offset"))
	NewWithT(t).Expect(err).To(Succeed())
	t.Cleanup(programs.Close)
	return programs
}

// start runs a command that prints the time for each line that it reads. It returns how to ask it how far ahead it is.
func start(t *testing.T, programs *Programs, command string) func() time.Duration {
	g := NewWithT(t)
	cmd := exec.Command("/bin/sh", "-c", command)
	cmd.Env, cmd.Stderr, cmd.SysProcAttr = os.Environ(), t.Output(), &syscall.SysProcAttr{Setpgid: true}
	for name, value := range programs.Variables() {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	questions, err := cmd.StdinPipe()
	g.Expect(err).To(Succeed())
	answers, err := cmd.StdoutPipe()
	g.Expect(err).To(Succeed())
	programs.Launch(func() { err = cmd.Start() })
	g.Expect(err).To(Succeed())
	t.Cleanup(func() {
		questions.Close()
		_ = cmd.Wait()
		RemoveFaketimeFiles(cmd.Process.Pid)
	})
	lines := bufio.NewReader(answers)
	return func() time.Duration {
		var told int64
		fmt.Fprintln(questions)
		g.Expect(fmt.Fscanln(lines, &told)).To(Equal(1))
		return time.Until(time.Unix(told, 0)).Round(time.Hour)
	}
}

func buildTeller(t *testing.T, cgo string) string {
	if runtime.GOARCH != "amd64" {
		need.Missing(t, "an x86-64 machine")
	}
	if cgo == "1" {
		need.Command(t, "gcc")
	}
	teller := filepath.Join(t.TempDir(), "teller")
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", teller, "./testdata/teller")
	build.Env = append(os.Environ(), "CGO_ENABLED="+cgo)
	out, err := build.CombinedOutput()
	NewWithT(t).Expect(err).To(Succeed(), string(out))
	return teller
}

func TestProgramsMoveWhileTheyRunAndStartMoved(t *testing.T) {
	need.Time(t)
	ways := measure(t)
	using := func(program, arguments string) func(*testing.T) string {
		return func(t *testing.T) string { return need.Command(t, program) + " " + arguments }
	}
	for name, command := range map[string]func(*testing.T) string{
		"Python": using(need.DebianPython, `-uc 'import sys, threading, time
for _ in sys.stdin: threading.Event().wait(0.001); print(int(time.time()))'`),
		"Ruby":    using("ruby", `-e '$stdout.sync = true; while gets; Thread.new { sleep 0.001 }.join; puts Time.now.to_i; end'`),
		"Node":    using("node", `-e 'process.stdin.on("data", () => setTimeout(() => console.log((Date.now() / 1000).toFixed()), 1))'`),
		"Java":    using("java", "testdata/Teller.java"),
		"Go":      func(t *testing.T) string { return "exec " + buildTeller(t, "0") },
		"go run":  func(t *testing.T) string { buildTeller(t, "1"); return "go run ./testdata/teller" },
		"C in Go": func(t *testing.T) string { return buildTeller(t, "1") + " c" },
	} {
		t.Run(name, func(t *testing.T) {
			g, command, programs := NewWithT(t), command(t), open(t, ways)
			running := start(t, programs, command)
			g.Expect(running()).To(BeZero())
			g.Expect(programs.Set(t.Context(), 25*time.Hour)).To(Succeed())
			g.Expect(running()).To(Equal(25 * time.Hour))
			g.Expect(start(t, programs, command)()).To(Equal(25 * time.Hour))
			g.Expect(programs.Report()).To(HaveEach(HaveField("Unmoved", "")))
		})
	}
}

func TestAProgramThatStaysBehindIsNamed(t *testing.T) {
	ways := measure(t)
	for _, row := range []struct {
		ways            Ways
		date, name, why string
	}{
		{ways, need.Command(t, "busybox") + " date", "busybox", "static binary"},
		{ways, "env -i date", "date", "without the worker's FAKETIME variables"},
		{ways, "LD_PRELOAD= date", "date", "did not load libfaketime"},
		{Ways{dynamic: ErrNoFaketime}, "date", "date", "apt-get install faketime"},
	} {
		g, programs := NewWithT(t), open(t, row.ways)
		g.Expect(programs.Set(t.Context(), 25*time.Hour)).To(Succeed())
		g.Expect(start(t, programs, "read _; "+row.date+" +%s")()).To(BeZero())
		g.Expect(programs.Report()).To(ConsistOf(And(HaveField("Name", row.name), HaveField("Unmoved", ContainSubstring(row.why)))))
	}
}

func TestGoNeedsNoLibraryAndLeavesOtherTrialsAlone(t *testing.T) {
	need.Time(t)
	g, teller := NewWithT(t), buildTeller(t, "0")
	moved, other := open(t, Ways{dynamic: ErrNoFaketime}), open(t, Ways{dynamic: ErrNoFaketime})
	g.Expect(moved.Set(t.Context(), 25*time.Hour)).To(Succeed())
	g.Expect(start(t, moved, teller)()).To(Equal(25 * time.Hour))
	g.Expect(start(t, moved, "GETTIMEOFDAY=yes "+teller)()).To(Equal(25 * time.Hour))
	g.Expect(start(t, other, teller)()).To(BeZero())
	g.Expect(moved.Report()).To(Equal([]history.Clock{{Name: "teller"}}))
}
