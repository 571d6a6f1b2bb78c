package yamlfile

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func fifo(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "pipe.yaml")
	NewWithT(t).Expect(syscall.Mkfifo(path, 0o600)).To(Succeed())
	return path
}

func TestAPipeIsReadToItsEnd(t *testing.T) {
	g, path := NewWithT(t), fifo(t)
	text := strings.Repeat("# more than a pipe holds at once\n", 5000)
	written := make(chan error, 1)
	go func() { written <- os.WriteFile(path, []byte(text), 0o600) }()
	g.Expect(readText(path, pipeLimits{writer: time.Hour, end: time.Hour})).To(BeEquivalentTo(text))
	g.Expect(<-written).To(Succeed())
}

func TestAPipeWithoutAWriterIsRefused(t *testing.T) {
	NewWithT(t).Expect(readText(fifo(t), pipeLimits{end: time.Hour})).Error().To(MatchError(ContainSubstring("nothing wrote to it within the limit")))
}

func TestAPipeThatIsNeverClosedIsRefused(t *testing.T) {
	g, path := NewWithT(t), fifo(t)
	writer, err := os.OpenFile(path, os.O_RDWR, 0)
	g.Expect(err).NotTo(HaveOccurred())
	defer writer.Close()
	g.Expect(writer.WriteString("version: 1\n")).Error().NotTo(HaveOccurred())
	g.Expect(readText(path, pipeLimits{})).Error().To(MatchError(ContainSubstring("did not close it within the limit")))
}
