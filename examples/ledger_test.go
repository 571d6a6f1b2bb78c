package examples

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/retrydrill/retrydrill/internal/need"
)

const runningLedger = `version: 1
destination: none
effects: {entry: ./ledger list}
target:
  services: {ledger: {url: "http://localhost:%d", clock: none}}
  deliver: ./ledger %s
`

// Both runs go to one server, which keeps the entries of every trial.
func TestALedgerThatRunsAlready(t *testing.T) {
	binary, dir := need.Retrydrill(t), t.TempDir()
	if out, err := exec.Command("go", "build", "-o", dir, "./ledger").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	free, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	port := free.Addr().(*net.TCPAddr).Port
	free.Close()
	server := exec.CommandContext(t.Context(), filepath.Join(dir, "ledger"), "serve")
	server.Env = []string{"DRILL_PORT=" + strconv.Itoa(port)}
	log, err := server.StderrPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	if _, err := log.Read(make([]byte, 100)); err != nil { // it says that it listens
		t.Fatal(err)
	}
	for client, caught := range map[string]catch{"safe": {}, "broken": {"lost-response", "duplicate-effect"}} {
		config := filepath.Join(dir, client+".yaml")
		if err := os.WriteFile(config, fmt.Appendf(nil, runningLedger, port, client), 0o644); err != nil {
			t.Fatal(err)
		}
		example{config: config, caught: caught, only: []string{"lost-response/reset"}}.drill(t, binary)
	}
}
