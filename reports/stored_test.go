package reports

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/internal/need"
	"github.com/retrydrill/retrydrill/internal/phrase"
	"github.com/retrydrill/retrydrill/internal/result"
)

// stored has trials from real runs of the naive and the reference integration. It stands for the reports
// that users have kept, so it is never written again.
const stored = "testdata/version-1"

func readStored(t *testing.T) *result.Report {
	t.Helper()
	r, err := Read(stored)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return r
}

func TestAVersion1ReportKeepsEveryField(t *testing.T) {
	NewWithT(t).Expect(unsummed(t, written(t, readStored(t)))).To(MatchJSON(unsummed(t, stored)))
}

// unsummed returns a folder's report.json without the fields that sum up its trials.
func unsummed(t *testing.T, dir string) string {
	var fields map[string]json.RawMessage
	NewWithT(t).Expect(json.Unmarshal([]byte(contents(t, dir, jsonFile)), &fields)).To(Succeed())
	delete(fields, "headline")
	delete(fields, "problems")
	text, _ := json.MarshalIndent(fields, "", "  ")
	return string(text)
}

func TestAVersion1ReportOpens(t *testing.T) {
	b := open(t, written(t, readStored(t)))
	b.visit("")
	b.unfold()
	b.texts(".trial .diagram").Should(HaveLen(7))
	b.texts(".trial .jump").Should(ConsistOf(ContainSubstring("time jump")))
	b.texts(".queued .state").Should(ConsistOf("unknown at review; later confirmed"))
}

// afresh returns a trial's JSON as another run would have it: with other ids, keys and times.
func afresh(pieces []string, random *rand.Rand) []byte {
	var text []byte
	fresh := map[string]string{}
	for _, piece := range pieces {
		time := strings.Contains(piece, ".")
		if strings.ContainsAny(piece, "0123456789") && (time || len(piece) >= 6) {
			if fresh[piece] == "" {
				fresh[piece] = scrambled(piece, random)
			}
			piece = fresh[piece]
		}
		text = append(text, piece...)
	}
	return text
}

func scrambled(word string, random *rand.Rand) string {
	alphabet := "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	for _, size := range []int{36, 16, 10} {
		if strings.Trim(word, "."+alphabet[:size]) == "" {
			alphabet = alphabet[:size]
		}
	}
	letters := []byte(word)
	for i := 1; i < len(letters); i++ {
		if letters[i] != '.' && (word[0] != 'u' || i > 4) { // an escape such as \u0026 stays
			letters[i] = alphabet[random.IntN(len(alphabet))]
		}
	}
	return string(letters)
}

func TestTenThousandFailuresStayWholeInTenMegabytes(t *testing.T) {
	need.Time(t)
	g := NewWithT(t)
	r := readStored(t)
	var failures [][]string
	for _, trial := range r.Trials {
		if trial.Verdict == result.Fail {
			text, err := json.Marshal(trial)
			g.Expect(err).NotTo(HaveOccurred())
			failures = append(failures, split(string(text)))
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	r.Trials, r.Run.Repeat = make([]result.Trial, 10_000), 10_000/len(failures)
	for i := range r.Trials {
		g.Expect(json.Unmarshal(afresh(failures[i%len(failures)], random), &r.Trials[i])).To(Succeed())
		r.Trials[i].Position, r.Trials[i].Repeat = i, i/len(failures)+1
	}
	dir := t.TempDir()
	g.Expect(replace(filepath.Join(dir, "index.html"), writePage, newOverview(r))).To(Succeed())
	size := len(contents(t, dir, "index.html"))
	t.Logf("index.html has %s bytes", phrase.Number(size))
	g.Expect(size).To(BeNumerically("<", 10_000_000))

	b := open(t, dir)
	b.visit("")
	b.texts("#shown").Should(ConsistOf("10,000 of 10,000 trials"))
	b.holds(`document.querySelectorAll("*").length < 5000`)
	b.click(".pages a")
	b.texts(".pages span").Should(ConsistOf("Page 2 of 100"))
	for _, n := range []int{0, 4321, 9999} {
		trial := r.Trials[n]
		b.visit(fmt.Sprintf("#trial=%s+%%23%d", trial.Name(), trial.Repeat))
		b.texts(".trial[open] .observed dd").Should(ContainElement(trial.Findings[0].Observed))
		b.texts(".trial[open] .request").Should(HaveLen(len(trial.History.Requests)))
	}
	b.press("/reset #1999")
	b.texts(".trial .name").Should(ConsistOf("lost-response/reset #1999"))
}
