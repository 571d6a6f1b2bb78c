//go:build amd64 || arm64

package clock

import (
	"bufio"
	"fmt"
	"io"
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
	"github.com/retrydrill/retrydrill/internal/process"
	"github.com/retrydrill/retrydrill/internal/trap"
)

const day = 25 * time.Hour

// rig runs programs that read a number of seconds, wait for that long, and print the time.
type rig struct {
	*WithT
	*Programs
	t      *testing.T
	local  *process.Local
	thread *trap.Thread
	mark   process.Mark
	ahead  time.Duration
}

func newRig(t *testing.T) *rig {
	r := &rig{WithT: NewWithT(t), t: t, mark: process.NewMark()}
	janitor, err := process.NewJanitor(t.TempDir())
	r.Expect(err).To(Succeed())
	t.Cleanup(janitor.Close)
	r.local = &process.Local{Janitor: janitor}
	r.Programs, err = NewPrograms(r.mark)
	r.Expect(err).To(Succeed())
	t.Cleanup(r.Close)
	r.thread, err = trap.NewThread(func() error { return nil }, r.Handler())
	r.Expect(err).To(Succeed())
	t.Cleanup(r.thread.Close)
	return r
}

func (r *rig) skip(by time.Duration) {
	r.ahead += by
	r.Move(r.ahead)
	r.Wake()
}

type teller struct {
	*rig
	process.Process
	// told has how far ahead each time is that the program prints.
	told chan time.Duration
}

func (r *rig) start(command string) teller {
	printed, stdout := io.Pipe()
	t := teller{rig: r, told: make(chan time.Duration, 1)}
	var err error
	r.thread.Do(func() {
		t.Process, err = r.local.Start(r.t.Context(), process.Spec{
			Command: command, Env: os.Environ(), Mark: r.mark, Stdout: stdout, Stderr: r.t.Output(), Interactive: true,
		})
	})
	r.Expect(err).To(Succeed())
	r.t.Cleanup(func() {
		t.Close()
		stdout.Close()
	})
	go func() {
		for lines, told := bufio.NewReader(printed), int64(0); ; {
			if _, err := fmt.Fscanln(lines, &told); err != nil {
				close(t.told)
				printed.Close()
				return
			}
			t.told <- time.Until(time.Unix(told, 0))
		}
	}()
	return t
}

func (t teller) ask(seconds float64) { fmt.Fprintln(t.Stdin(), seconds) }

// tells has the program wait for a moment of real time, which must end whatever its clock says.
func (t teller) tells() (ahead time.Duration) {
	t.ask(0.01)
	t.Eventually(t.told, time.Minute).Should(Receive(&ahead))
	return ahead.Round(time.Hour)
}

func (t teller) rests() {
	t.Eventually(t.mark.Running, time.Minute, time.Millisecond).Should(BeEmpty())
}

// sleepsThrough checks that a wait of a day ends when a day has been skipped, and no sooner.
func (t teller) sleepsThrough(meanwhile func()) {
	began := t.ahead
	t.ask(day.Seconds())
	t.rests()
	meanwhile()
	var ahead time.Duration
	t.Eventually(func() chan time.Duration {
		t.rests()
		t.skip(2 * time.Hour)
		return t.told
	}, time.Minute).Should(Receive(&ahead))
	t.Expect(ahead - began).To(BeNumerically(">=", day))
}

func buildTeller(t *testing.T, cgo string) string {
	if built := os.Getenv("TELLER"); built != "" && cgo == "0" { // for a machine without Go, such as an emulated one
		return built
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

func tellers() map[string]func(*testing.T) string {
	using := func(program, arguments string) func(*testing.T) string {
		return func(t *testing.T) string { return need.Command(t, program) + " " + arguments }
	}
	all := map[string]func(*testing.T) string{
		"Ruby":    using("ruby", `-e '$stdout.sync = true; while s = gets; Thread.new { sleep s.to_f }.join; puts Time.now.to_i; end'`),
		"Node":    using("node", `-e 'process.stdin.on("data", s => setTimeout(() => console.log((Date.now() / 1000).toFixed()), s * 1000))'`),
		"Java":    using("java", "testdata/Teller.java"),
		"PHP":     using("php", `-r 'while ($s = fgets(STDIN)) { time_nanosleep((int) $s, 1000000); echo time(), "\n"; }'`),
		"static":  using("busybox", `sh -c 'while read s; do busybox sleep $s; env -i busybox date +%s; done'`),
		"Go":      func(t *testing.T) string { return "exec " + buildTeller(t, "0") },
		"C in Go": func(t *testing.T) string { return buildTeller(t, "1") + " c" },
	}
	if runtime.GOARCH == "amd64" { // elsewhere syscall.Gettimeofday asks the kernel itself
		all["Go's gettimeofday"] = func(t *testing.T) string { return "GETTIMEOFDAY=yes " + buildTeller(t, "0") }
	}
	for _, way := range []string{"sleep", "event", "select", "poll", "socket", "receive", "asyncio", "signal", "timerfd", "deadline", "forked"} {
		all["Python's "+way] = using(need.DebianPython, "-S -u testdata/teller.py "+way)
	}
	return all
}

func TestClocksMoveAndTimersFire(t *testing.T) {
	need.Time(t)
	for name, command := range tellers() {
		t.Run(name, func(t *testing.T) {
			command, r := command(t), newRig(t)
			running := r.start(command)
			r.Expect(running.tells()).To(BeZero())
			running.sleepsThrough(func() {})
			r.Expect(running.tells()).To(Equal(r.ahead))
			running.sleepsThrough(func() { // after which the kernel takes the wait up again under another name
				r.Expect(running.Signal(syscall.SIGSTOP)).To(Succeed())
				running.rests()
				r.Expect(running.Signal(syscall.SIGCONT)).To(Succeed())
			})
			r.Expect(r.start(command).tells()).To(Equal(r.ahead))
			r.Expect(r.Report()).To(HaveEach(HaveField("Unmoved", "")))
		})
	}
}

func TestAProgramThatDropsRootIsMoved(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("needs root, to have something to drop")
	}
	r := newRig(t)
	running := r.start(need.Python(t) + " -S -u testdata/teller.py sleep nobody")
	r.Expect(running.tells()).To(BeZero())
	running.sleepsThrough(func() {})
	r.Expect(running.tells()).To(Equal(r.ahead))
}

func TestAStoppedProgramFindsItsTimeoutOver(t *testing.T) {
	r := newRig(t)
	running := r.start(need.Python(t) + " -S -u testdata/teller.py event")
	r.skip(time.Hour)
	running.tells()
	running.ask(day.Seconds())
	running.rests()
	r.Expect(running.Signal(syscall.SIGSTOP)).To(Succeed())
	running.rests()
	r.skip(2 * day)
	running.rests()
	r.Expect(running.told).NotTo(Receive())
	r.Expect(running.Signal(syscall.SIGCONT)).To(Succeed())
	r.Eventually(running.told, time.Minute).Should(Receive())
}

func TestOtherTrialsAreLeftAlone(t *testing.T) {
	moved, other := newRig(t), newRig(t)
	const command = "while read s; do date +%s; done"
	first, second := moved.start(command), other.start(command)
	moved.skip(day)
	moved.Expect(first.tells()).To(Equal(day))
	moved.Expect(second.tells()).To(BeZero())
	moved.Expect(moved.Report()).To(Equal([]history.Clock{{Name: "date"}}))
}

func TestATimerWithASignalIsKnown(t *testing.T) {
	r := newRig(t)
	running := r.start(need.Python(t) + ` -S -u -c 'import signal, sys, time
for seconds in sys.stdin: signal.alarm(int(float(seconds))); print(int(time.time()))'`)
	running.ask(100)
	r.Eventually(running.told, time.Minute).Should(Receive())
	r.Expect(r.AwaitsSignal()).To(BeTrue())
	running.tells()
	r.Expect(r.AwaitsSignal()).To(BeFalse())
	r.Expect(r.Report()).To(ContainElement(HaveField("Alarms", true)))
}

func TestTheNextLongTimerIsKnown(t *testing.T) {
	r := newRig(t)
	for _, seconds := range []float64{30, 3600} {
		running := r.start(need.Python(t) + " -S -u testdata/teller.py event")
		running.tells()
		running.ask(seconds)
		running.rests()
	}
	r.skip(time.Second)
	r.Expect(r.NextTimer(time.Second)).To(BeNumerically("<", 30*time.Second))
	r.Expect(r.NextTimer(time.Minute)).To(BeNumerically("~", time.Hour, time.Minute))
	r.Expect(r.NextTimer(day)).To(BeZero())
}

func TestFilesAreStampedWithTheMovedTime(t *testing.T) {
	r, dir := newRig(t), t.TempDir()
	r.skip(day)
	r.start("cd " + dir + " && echo >touched && touch touched && echo >written && touch -d @1000 dated && read s && date +%s").tells()
	Restamp(dir, time.Unix(0, 0), day)
	Restamp(dir, time.Unix(0, 0), day)
	for name, want := range map[string]time.Time{"touched": time.Now().Add(day), "written": time.Now().Add(day), "dated": time.Unix(1000, 0)} {
		info, err := os.Stat(filepath.Join(dir, name))
		r.Expect(err).To(Succeed())
		r.Expect(info.ModTime()).To(BeTemporally("~", want, time.Hour), name)
	}
}

func TestThisMachinePassesTheTry(t *testing.T) {
	r := newRig(t)
	r.Expect(Try(t.Context(), r.local)).To(Succeed())
}
