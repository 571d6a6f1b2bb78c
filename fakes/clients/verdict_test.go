package clients

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/internal/need"
)

func TestOneIntegrationGetsEachContractsVerdict(t *testing.T) {
	need.Command(t, "python3")
	binary := need.Retrydrill(t)
	for _, c := range []struct{ destination, wire, lostResponse, paramMismatch, keyExpiry string }{
		{"stripe-v1", "stripe-v1", "pass", "pass", "fail"},
		{"stripe-v2", "stripe-v2", "pass", "pass", "fail"},
		{"zendesk", "zendesk", "pass", "pass", "fail"},
		{"ietf", "ietf", "pass", "pass", "fail"},
		{"ec2", "ec2", "pass", "pass", "skipped"},
		{"sqs-fifo", "sqs-fifo", "pass", "fail", "fail"},
		{"{key: none}", "ietf", "fail", "fail", "skipped"},
	} {
		t.Run(c.destination, func(t *testing.T) {
			g, dir := NewWithT(t), t.TempDir()
			g.Expect(os.CopyFS(dir, os.DirFS("testdata"))).To(Succeed())
			config := fmt.Appendf(nil, "version: 1\ndestination: %s\ntarget: {deliver: python3 send.py %s, clock: none}\n", c.destination, c.wire)
			g.Expect(os.WriteFile(filepath.Join(dir, "retrydrill.yaml"), config, 0o600)).To(Succeed())
			run := exec.CommandContext(t.Context(), binary, "run", "--out", "out",
				"--scenario", "lost-response/reset", "--scenario", "param-mismatch/after-confirmed", "--scenario", "key-expiry")
			run.Dir = dir
			// The verdicts say more than the exit code.
			output, _ := run.CombinedOutput()

			var report struct {
				Trials []struct{ Scenario, Verdict string }
			}
			text, err := os.ReadFile(filepath.Join(dir, "out", "report.json"))
			g.Expect(err).NotTo(HaveOccurred(), "%s", output)
			g.Expect(json.Unmarshal(text, &report)).To(Succeed())
			verdicts := map[string]string{}
			for _, trial := range report.Trials {
				if verdicts[trial.Scenario] != "fail" {
					verdicts[trial.Scenario] = trial.Verdict
				}
			}
			g.Expect(verdicts).To(Equal(map[string]string{
				"clean": "pass", "lost-response": c.lostResponse, "param-mismatch": c.paramMismatch, "key-expiry": c.keyExpiry,
			}), "%s", output)
		})
	}
}
