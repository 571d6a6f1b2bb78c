package process

import (
	"fmt"
	"math/rand/v2"
	"runtime"

	"github.com/prometheus/procfs"
)

// Mark is a number that a command hands down to all its descendants. It finds a daemon that the environment does not:
// Redis and nginx write their titles over theirs. It is kept as the soft limit on file locks, which Linux does not enforce.
// The zero Mark marks nothing.
type Mark uint64

// partBits are those in which the parts of a Mark differ.
const partBits Mark = 1<<24 - 1

// NewMark returns a Mark that no other process has.
func NewMark() Mark { return (1<<61 | rand.N[Mark](1<<61)) &^ partBits }

// Part returns a Mark for the nth part of what m stands for. Looking for m finds it too.
func (m Mark) Part(n uint64) Mark { return m | (Mark(n)%partBits + 1) }

// command returns the shell's words that put the mark on what follows. The option is -w in dash and -x in bash.
func (m Mark) command() string {
	if m == 0 || runtime.GOOS != "linux" {
		return ""
	}
	return fmt.Sprintf("{ ulimit -S -w %d || ulimit -S -x %[1]d || :; } 2>/dev/null; ", m)
}

func (m Mark) covers(found Mark) bool { return m != 0 && (found == m || found&^partBits == m) }

func (m Mark) isOn(proc procfs.Proc) bool {
	limits, err := proc.Limits()
	return err == nil && m.covers(Mark(limits.FileLocks)) && lookAt(proc.PID).Alive()
}
