package reports

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/internal/result"
)

var files = []string{"index.html", "junit.xml", "report.json", "summary.md"}

func TestWriteReplacesItsFourFilesAndNothingElse(t *testing.T) {
	g := NewWithT(t)
	dir := filepath.Join(t.TempDir(), "new", "folder")
	g.Expect(Write(dir, mixed())).To(Succeed())
	g.Expect(os.WriteFile(filepath.Join(dir, "notes.txt"), []byte("mine"), 0o600)).To(Succeed())
	before := contents(t, dir, "report.json")
	reader, err := os.Open(filepath.Join(dir, "report.json"))
	g.Expect(err).NotTo(HaveOccurred())
	defer reader.Close()

	g.Expect(Write(dir, reportOf())).To(Succeed())

	g.Expect(io.ReadAll(reader)).To(BeEquivalentTo(before), "a reader of the old file still gets all of it")
	g.Expect(contents(t, dir, "report.json")).NotTo(Equal(before))
	g.Expect(contents(t, dir, "notes.txt")).To(Equal("mine"))
	g.Expect(os.ReadDir(dir)).To(HaveLen(len(files) + 1))
	for _, name := range files {
		g.Expect(os.Stat(filepath.Join(dir, name))).To(HaveField("Mode()", os.FileMode(0o644)))
	}
}

func TestAFileThatCannotBeWrittenKeepsNoOtherBack(t *testing.T) {
	g := NewWithT(t)
	dir := t.TempDir()
	g.Expect(os.Mkdir(filepath.Join(dir, "index.html"), 0o755)).To(Succeed())
	g.Expect(Write(dir, mixed())).To(MatchError(ContainSubstring("index.html")))
	g.Expect(os.ReadDir(dir)).To(HaveLen(len(files)), "no temporary file is left")
	g.Expect(contents(t, dir, "summary.md")).To(ContainSubstring("FAIL"))
}

func TestReadReturnsWhatWasWritten(t *testing.T) {
	r := mixed()
	dir := written(t, r)
	NewWithT(t).Expect(r).To(Equal(mixed()), "Write leaves its input alone")
	NewWithT(t).Expect(Read(dir)).To(Equal(r))
}

func TestFoldedTrialsAreWrittenWhole(t *testing.T) {
	g := NewWithT(t)
	r := mixed()
	for i := range r.Trials {
		r.Trials[i] = r.Trials[i].Folded()
		g.Expect(r.Trials[i].History).To(BeNil())
	}
	plain, folded := written(t, mixed()), written(t, r)
	for _, name := range files {
		g.Expect(contents(t, folded, name)).To(Equal(contents(t, plain, name)), name)
	}
}

func TestEveryFileHasThePromiseTheNotesAndTheWrite(t *testing.T) {
	dir := written(t, annotated())
	for _, name := range files {
		text := regexp.MustCompile(`(?s)<script.*?</script>`).ReplaceAllString(contents(t, dir, name), "")
		for _, want := range []string{
			"PASS: 1 trial passed; promise at-least-once, 1 operation left unfinished",
			"The field amount follows the operation.", "The outage was cut short.", "write 3 of 3: POST /refunds",
		} {
			NewWithT(t).Expect(text).To(ContainSubstring(want), name)
		}
	}
}

func TestListsAreNeverNull(t *testing.T) {
	g := NewWithT(t)
	g.Expect(contents(t, written(t, reportOf()), "report.json")).To(MatchRegexp(`"trials": \[\s*\]`))
	g.Expect(contents(t, written(t, reportOf(result.Trial{Verdict: result.Pass})), "report.json")).To(ContainSubstring(`"findings": []`))
}

func TestReadNamesWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		``:                                "is damaged",
		`{"version": 1, "trials": [{"sc`:  "unexpected EOF",
		`{"version": 1, "trials": []} {}`: "more text follows",
		`{"name": "some other file"}`:     `no "version"`,
		`{"version": 1}`:                  `no "trials"`,
		`{"trials": {}, "version": 2}`:    "format version 2",
		`{"version": 1, "trials": [{"scenario": "clean", "verdict": "ok"}]}`: `unknown verdict "ok"`,
	} {
		dir := t.TempDir()
		g := NewWithT(t)
		g.Expect(os.WriteFile(filepath.Join(dir, "report.json"), []byte(text), 0o600)).To(Succeed())
		g.Expect(Read(dir)).Error().To(MatchError(And(ContainSubstring(want), ContainSubstring(dir))))
	}
	NewWithT(t).Expect(Read(t.TempDir())).Error().To(MatchError(ContainSubstring("has no report.json")))
}

func TestReadRefusesAHugeFileAndAPipe(t *testing.T) {
	g, dir := NewWithT(t), written(t, mixed())
	path := filepath.Join(dir, "report.json")
	g.Expect(os.Truncate(path, maxReportBytes+1)).To(Succeed())
	g.Expect(Read(dir)).Error().To(MatchError(ContainSubstring("larger than the limit of 1 GiB")))

	g.Expect(os.Remove(path)).To(Succeed())
	g.Expect(syscall.Mkfifo(path, 0o600)).To(Succeed())
	g.Expect(Read(dir)).Error().To(MatchError(ContainSubstring("not a regular file")))
}

func TestReadTakesAFileThatAnEditorSaved(t *testing.T) {
	g := NewWithT(t)
	dir := t.TempDir()
	g.Expect(os.WriteFile(filepath.Join(dir, "report.json"), []byte("\uFEFF{\"version\": 1,\r\n\"trials\": []}\r\n"), 0o600)).To(Succeed())
	g.Expect(Read(dir)).To(HaveField("Version", 1))
}

func TestAnOrdinaryPageCanBeReadAsText(t *testing.T) {
	r := mixed()
	source := contents(t, written(t, r), "index.html")
	g := NewWithT(t)
	g.Expect(source).To(ContainSubstring("3 of 7 trials failed"))
	for _, trial := range r.Trials[:7] {
		g.Expect(source).To(ContainSubstring(trial.Name()))
		for _, f := range trial.Findings {
			g.Expect(source).To(And(ContainSubstring(f.Rule), ContainSubstring(f.Message)))
		}
	}
}
