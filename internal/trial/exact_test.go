package trial_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"go.uber.org/goleak"
	"golang.org/x/sync/errgroup"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/result"
	"github.com/retrydrill/retrydrill/internal/trial"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func probe(t *testing.T) *trial.Run {
	t.Helper()
	return open(t, "probe", "expect: {order: 3}\ntarget: {deliver: ./probe, clock: none}\ntimeouts: {hang: 20ms}\n")
}

// open builds a program of testdata, and takes a config for it through its clean run.
func open(t *testing.T, program, keys string) *trial.Run {
	t.Helper()
	return openWith(t, program, "destination: ietf\n"+keys)
}

// openWith is open for keys that name their own destination.
func openWith(t *testing.T, program, keys string) *trial.Run {
	t.Helper()
	dir := t.TempDir()
	if out, err := exec.Command("go", "build", "-o", filepath.Join(dir, program), "./testdata/"+program).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	path := filepath.Join(dir, "retrydrill.yaml")
	text := "version: 1\n" + keys
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	c, err := config.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	run, err := trial.Open(t.Context(), c, trial.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(run.Close)
	if _, err := run.Clean(t.Context(), trial.Learning{Jobs: 2}); err != nil {
		t.Fatal(err)
	}
	return run
}

func play(ctx context.Context, run *trial.Run, repeat int, steps ...plan.Step) result.Trial {
	t := run.Begin(ctx, trial.Label{Scenario: "test", Repeat: repeat})
	t.Follow(&plan.Plan{Steps: steps})
	return t.Finish().Result()
}

func loadCPU(t *testing.T) {
	var spinning sync.WaitGroup
	for range runtime.NumCPU() {
		spinner := exec.CommandContext(t.Context(), "sh", "-c", "while :; do :; done")
		spinning.Go(func() { _ = spinner.Run() }) // killed when the test ends
	}
	t.Cleanup(spinning.Wait)
}

var lossTrials = flag.Int("trials", 96, "how many responses TestExactlyTheChosenResponseIsLost loses")

// The client's own account is the witness: it must see the chosen loss on the chosen attempt, and nothing else.
func TestExactlyTheChosenResponseIsLost(t *testing.T) {
	trials := *lossTrials
	run := probe(t)
	loadCPU(t)
	faults := []plan.Fault{plan.Reset, plan.Close, plan.CutBody, plan.Hang}
	seenAs := []string{"reset", "closed", "cut", "closed"}
	var overlapped atomic.Int64
	var group errgroup.Group
	group.SetLimit(4)
	for i := range trials {
		group.Go(func() error {
			write, fault := 2+i%2, i/2%4
			steps := []plan.Step{
				{Deliver: "busy"}, {Add: plan.Unrelated}, {Fault: faults[fault], Write: write}, {Deliver: "a", Operation: 2}, {Kill: "busy"},
			}
			if i/8%2 == 1 {
				steps = slices.Insert(steps, 0, plan.Step{Do: plan.NewConnections})
			}
			got := play(t.Context(), run, i, steps...)
			want := strings.Replace(`"1:ok 2:ok 3:ok"`, fmt.Sprint(write, ":ok"), fmt.Sprint(write, ":", seenAs[fault], " ", write, ":ok"), 1)
			reply := got.History.LastReply(2)
			if reply.Evidence != want || got.Effects != 6 || got.Reason != "" || strings.Contains(fmt.Sprint(got.Logs), "BYSTANDER") {
				return fmt.Errorf("trial %d: the client saw %s, want %s; %d effects; %s %v", i, reply.Evidence, want, got.Effects, got.Reason, got.Logs)
			}
			if slices.ContainsFunc(got.History.Requests, func(r history.Request) bool {
				return r.Worker == "busy" && got.History.Delivery(2).Began.Before(r.Arrived) && r.Arrived.Before(reply.At)
			}) {
				overlapped.Add(1)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	t.Logf("%d trials; the second worker sent during the faulted delivery in %d", trials, overlapped.Load())
	if overlapped.Load() == 0 {
		t.Error("the second worker never sent during a faulted delivery")
	}
}

func TestATrialThatShowsNothingIsInconclusive(t *testing.T) {
	run := probe(t)
	for name, c := range map[string]struct {
		steps  []plan.Step
		reason string
	}{
		"no delivery":       {nil, "No operation was delivered"},
		"a fault unfired":   {[]plan.Step{{Deliver: "a"}, {Fault: plan.Reset}}, "fault (reset) never fired"},
		"a hold unreached":  {[]plan.Step{{Fault: plan.Reset}, {Deliver: "a"}, {Hold: plan.AfterKey}, {Await: 1}}, "hold (after-key) never fired"},
		"a write not there": {[]plan.Step{{Fault: plan.Reset, Write: 4}, {Deliver: "a"}}, "there is no write 4"},
		"expiry while held": {[]plan.Step{{Hold: plan.BeforeKey}, {Deliver: "a"}, {Advance: 1 << 60}}, "while a request is held"},
	} {
		if got := play(t.Context(), run, 0, c.steps...); got.Verdict != result.Inconclusive || !strings.Contains(got.Reason, c.reason) {
			t.Errorf("%s: got %s (%s), want inconclusive (%s)", name, got.Verdict, got.Reason, c.reason)
		}
	}
}

func TestAFaultOnARetryThatNeverComesNeedNotFire(t *testing.T) {
	got := play(t.Context(), probe(t), 0, plan.Step{Fault: plan.Reset}, plan.Step{Deliver: "a"}, plan.Step{Fault: plan.Throttle})
	if got.Verdict != result.Pass {
		t.Errorf("got %s (%s), want pass", got.Verdict, got.Reason)
	}
}

func TestALateRequestCommitsOnlyAfterTheRetries(t *testing.T) {
	h := play(t.Context(), probe(t), 0, plan.Step{Fault: plan.Late}, plan.Step{Deliver: "a"}).History
	late := h.Request(1)
	if late.Outcome != history.Replayed || !late.Lost || !h.LastReply(1).At.Before(late.Answered) {
		t.Errorf("the late request was %s at %v, and the reply came at %v", late.Outcome, late.Answered, h.LastReply(1).At)
	}
}

func TestTrialsLeaveNoDescriptorOpen(t *testing.T) {
	run := probe(t)
	open := func() int {
		entries, err := os.ReadDir("/dev/fd")
		if err != nil {
			t.Fatal(err)
		}
		return len(entries)
	}
	before := open()
	for i := range 10 {
		play(t.Context(), run, i, plan.Step{Hold: plan.AfterCommit}, plan.Step{Deliver: "a"}, plan.Step{Pause: "a"},
			plan.Step{Fault: plan.CutBody}, plan.Step{Deliver: "b"}, plan.Step{Kill: "a"})
	}
	if after := open(); after > before {
		t.Errorf("%d descriptors were open before, and %d after", before, after)
	}
}
