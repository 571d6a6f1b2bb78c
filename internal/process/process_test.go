package process

import (
	"bufio"
	"io"
	"net"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/internal/need"
)

func newLocal(t *testing.T) *Local {
	t.Helper()
	dir := t.TempDir()
	janitor, err := NewJanitor(dir)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	t.Cleanup(janitor.Close)
	return &Local{Dir: dir, Janitor: janitor}
}

func start(t *testing.T, local *Local, spec Spec) Process {
	t.Helper()
	spec.Env = append(spec.Env, "PATH="+os.Getenv("PATH"))
	p, err := local.Start(t.Context(), spec)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	t.Cleanup(p.Close)
	return p
}

// startFamily returns once a command has a child, which only a signal ends.
func startFamily(t *testing.T, local *Local) Process {
	t.Helper()
	printed, out := io.Pipe()
	defer printed.Close()
	p := start(t, local, Spec{Command: "sleep 1000 & echo started; wait", Stdout: out, Stderr: io.Discard})
	NewWithT(t).Expect(bufio.NewReader(printed).ReadString('\n')).To(Equal("started\n"))
	return p
}

func TestOutputIsCompleteOnceACommandHasExited(t *testing.T) {
	g := NewWithT(t)
	t.Setenv("CALLERS_OWN", "secret")
	stdout, stderr := &Tail{Limit: 100}, &Tail{Limit: 100}
	p := start(t, newLocal(t), Spec{
		Command: `read line; echo "$line $GIVEN$CALLERS_OWN"; echo oops >&2; exit 3`,
		Env:     []string{"GIVEN=world"}, Stdout: stdout, Stderr: stderr, Interactive: true,
	})
	g.Expect(io.WriteString(p.Stdin(), "hello\n")).To(BeNumerically(">", 0))
	<-p.Exited()
	g.Expect(p.Exit()).To(Equal(Exit{Code: 3}))
	g.Expect(stdout.String()).To(Equal("hello world\n"))
	g.Expect(stderr.String()).To(Equal("oops\n"))
}

func TestCloseEndsAStoppedCommandAndItsChildren(t *testing.T) {
	g := NewWithT(t)
	p := startFamily(t, newLocal(t))
	g.Expect(p.Signal(syscall.SIGSTOP)).To(Succeed())
	g.Expect(p.Look().Alive()).To(BeTrue())
	p.Close()
	g.Expect(p.Exit()).To(Equal(Exit{Signal: syscall.SIGKILL}))
	g.Expect(lookAtGroup(p.(*group).id, 0).Activity).To(BeElementOf(Gone, Opaque))
}

func TestTheJanitorEndsWhatWasLeftOpen(t *testing.T) {
	g, local := NewWithT(t), newLocal(t)
	p := startFamily(t, local)
	local.Janitor.Close()
	<-p.Exited()
	g.Expect(p.Exit()).To(Equal(Exit{Signal: syscall.SIGKILL}))
	g.Expect(local.Dir).NotTo(BeADirectory())
}

func TestTailLeavesOutALineWhoseStartIsLost(t *testing.T) {
	tail := &Tail{Limit: 12}
	_, _ = io.WriteString(tail, strings.Repeat("secret", 10)+"\nlast\n")
	NewWithT(t).Expect(tail.String()).To(Equal("[earlier output left out]\nlast\n"))
}

func TestAClientIsOpenUntilItHasClosedBothDirections(t *testing.T) {
	if runtime.GOOS != "linux" {
		need.Missing(t, "Linux")
	}
	g := NewWithT(t)
	port, hold, err := ReservePort()
	g.Expect(err).NotTo(HaveOccurred())
	defer hold.Close()
	address := &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port}
	listener, err := net.ListenTCP("tcp4", address)
	g.Expect(err).NotTo(HaveOccurred())
	defer listener.Close()
	client, err := net.DialTCP("tcp4", nil, address)
	g.Expect(err).NotTo(HaveOccurred())
	server, err := listener.AcceptTCP()
	g.Expect(err).NotTo(HaveOccurred())
	defer server.Close()

	g.Expect(client.CloseWrite()).To(Succeed())
	g.Expect(ClientIsOpen(server)).To(BeTrue())
	holder, _ := holderOf(clientSocket(server))
	g.Expect(holder.PID).To(Equal(os.Getpid()))
	g.Expect(client.Close()).To(Succeed())
	g.Expect(ClientIsOpen(server)).To(BeFalse())
}
