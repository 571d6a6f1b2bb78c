//go:build amd64 || arm64

package clock

import (
	"fmt"
	"os"
	"time"

	"github.com/retrydrill/retrydrill/internal/trap"
)

// call is the system call that a thread is in. Its number is negative if the thread is in none.
type call struct {
	number int
	args   [6]uint64
	// sp and pc are the registers with which it will return.
	sp, pc uint64
}

func callOf(tid int) (c call, err error) {
	line, err := os.ReadFile(fmt.Sprintf("/proc/%d/syscall", tid))
	if err != nil {
		return c, trap.OrGone(err)
	}
	a := &c.args
	if _, err := fmt.Sscan(string(line), &c.number, &a[0], &a[1], &a[2], &a[3], &a[4], &a[5], &c.sp, &c.pc); err != nil {
		c = call{number: -1} // "running", or only the two registers
	}
	return c, nil
}

func sleepsOf(tid int) int { return trap.StatusOf(tid, "voluntary_ctxt_switches") }

// readTime reads seconds and their fraction, in some unit. It fails for a null pointer, and for a time that means "never".
func readTime(tid int, at uint64, unit time.Duration) (_ time.Duration, ok bool) {
	const never = 1 << 32
	var t [2]uint64
	if at == 0 || trap.WithMemory(tid, func(m trap.Memory) error { return m.ReadWords(at, t[:]) }) != nil || t[0] > never {
		return 0, false
	}
	return time.Duration(t[0])*time.Second + time.Duration(t[1])*unit, true
}
