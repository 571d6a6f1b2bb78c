package process

import (
	"fmt"
	"io"
	"os/exec"
	"syscall"
)

// Janitor cleans up after a harness that dies without doing so: it is a shell that outlives the harness,
// sees its input close, kills the process groups that it was told of, and removes the run's containers and folder.
type Janitor struct {
	dir   string
	shell *exec.Cmd
	input io.WriteCloser
}

const janitorScript = `
trap '' HUP INT TERM
groups=' '
containers=
while read -r change id; do
	case $change in
	+) groups="$groups$id " ;;
	-) groups="${groups%% $id *} ${groups#* $id }" ;;
	c) containers=yes ;;
	esac
done
for id in $groups; do kill -s KILL -- "-$id"; done
[ -z "$containers" ] || docker ps -aq --filter "label=` + runLabel + `=$1" | xargs docker rm -fv
chmod -R u+rwX "$1"
rm -rf "$1"
`

// NewJanitor starts a Janitor for a folder.
func NewJanitor(dir string) (*Janitor, error) {
	shell := exec.Command("/bin/sh", "-c", janitorScript, "retrydrill-janitor", dir)
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	input, err := shell.StdinPipe()
	if err == nil {
		err = shell.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("starting /bin/sh: %w", err)
	}
	return &Janitor{dir, shell, input}, nil
}

// Dir returns the folder that it removes.
func (j *Janitor) Dir() string { return j.dir }

func (j *Janitor) tell(change rune, group int) { fmt.Fprintf(j.input, "%c %d\n", change, group) }

// Close has the janitor clean up now, and waits for it.
func (j *Janitor) Close() {
	j.input.Close()
	_ = j.shell.Wait() // nothing more can be done about a folder that rm cannot remove
}
