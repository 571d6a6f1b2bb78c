package reports

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/internal/result"
)

// storedStrict is what the release 9e29efd wrote for "run --strict --shard 1/1". It is never written again.
// Its stuck-operation is advisory, in a trial that another warning fails.
const storedStrict = "testdata/strict-advisory"

func TestAReleasedReportLosesNoFieldButAdvisory(t *testing.T) {
	g, text := NewWithT(t), unsummed(t, storedStrict)
	for _, field := range []string{`"findings"`, `"sets"`, `"confirmations"`, `"advisory": true`} {
		g.Expect(text).To(ContainSubstring(field))
	}
	r, err := Read(storedStrict)
	g.Expect(err).NotTo(HaveOccurred())
	want := strings.ReplaceAll(text, `"advisory": true`, fmt.Sprintf(`"waived": %q`, advisoryWaiver))
	g.Expect(unsummed(t, written(t, r))).To(MatchJSON(want))
}

func TestAStoredAdvisoryWarningIsNoFailureAfterMerge(t *testing.T) {
	g := NewWithT(t)
	r, err := Merge([]string{storedStrict})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(Read(written(t, r))).To(Equal(r), "a migrated report stays as it is")
	o := newOverview(r)
	g.Expect(o.Tally).To(Equal(tally{result.Pass: 1, result.Fail: 2}))
	g.Expect(o.Problems).To(ContainElement(And(HaveField("Rule", "left-unknown"), HaveField("State", result.New))))
	g.Expect(o.Problems).To(ContainElement(And(HaveField("Rule", "stuck-operation"), HaveField("State", result.Waived))))
}

func TestOnlyAWarningThatAStrictRunDidNotCountIsWaived(t *testing.T) {
	for name, c := range map[string]struct {
		strict, trimmed bool
		finding, waived string
	}{
		"advisory":       {true, false, `{"severity": "warning", "advisory": true}`, advisoryWaiver},
		"trimmed":        {true, true, `{"severity": "warning"}`, advisoryWaiver},
		"not strict":     {false, false, `{"severity": "warning", "advisory": true}`, ""},
		"not advisory":   {true, false, `{"severity": "warning"}`, ""},
		"a violation":    {true, false, `{"severity": "violation", "advisory": true}`, ""},
		"waived already": {true, false, `{"severity": "warning", "advisory": true, "waived": "known"}`, "known"},
	} {
		g, dir := NewWithT(t), t.TempDir()
		text := fmt.Appendf(nil, `{"version": 1, "run": {"strict": %t}, "trials": [{"verdict": "pass", "trimmed": %t, "findings": [%s]}]}`,
			c.strict, c.trimmed, c.finding)
		g.Expect(os.WriteFile(filepath.Join(dir, jsonFile), text, 0o600)).To(Succeed())
		r, err := Read(dir)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(r.Trials[0].Findings[0].Waived).To(Equal(c.waived), name)
	}
}
