package process

import (
	"bytes"
	"maps"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

// census keeps the ids of the processes that may be the harness's. Every trial looks at its own many times a second, and to
// list /proc each time would take more CPU than all else that the harness does. Linux gives ids out in order, so only new ones are asked about.
type census struct {
	mu sync.Mutex
	// counter has the last id that was given out. It is nil where the kernel does not show that.
	counter *os.File
	last    int
	known   map[int]*resident
	// unborn has the ids that were given out and named nothing, by when. A fork takes its id before its process can be found.
	unborn map[int]time.Time
	pruned time.Time
}

// resident is a process in the census. Its mark is settled once it has one, or is seen to be none of the harness's.
type resident struct {
	mark    Mark
	settled bool
	seen    time.Time
}

var processes = func() *census {
	c := &census{known: map[int]*resident{}, unborn: map[int]time.Time{}}
	c.counter, _ = os.Open("/proc/sys/kernel/ns_last_pid")
	c.last = c.lastID()
	return c
}()

func (c *census) lastID() int {
	var text [16]byte
	n, _ := c.counter.ReadAt(text[:], 0)
	id, _ := strconv.Atoi(string(bytes.TrimSpace(text[:n])))
	return id
}

// recent returns, in order, the processes made since this one began that have a mark or may yet get it. For no mark it returns all.
// Some may have ended.
func recent(mark Mark) (pids []int, _ error) {
	c := processes
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.update(); err != nil {
		return nil, err
	}
	const longestUnmarked = 30 * time.Second
	own, _ := unix.Getsid(0)
	for pid, r := range c.known {
		if !r.settled && mark != 0 {
			// In this order, since a daemon gets its mark before it leaves the session.
			session, _ := unix.Getsid(pid)
			r.mark = markOf(pid)
			r.settled = r.mark != 0 || session != own || time.Since(r.seen) > longestUnmarked
		}
		if mark == 0 || !r.settled || mark.covers(r.mark) {
			pids = append(pids, pid)
		}
	}
	slices.Sort(pids)
	return pids, nil
}

func (c *census) update() error {
	const longestGap, longestFork = 4096, 5 * time.Second
	last, now := c.lastID(), time.Now()
	if last == 0 || last < c.last || last-c.last > longestGap { // the ids have started again from the lowest, for one
		all, err := procfs.AllProcs()
		if err != nil {
			return err
		}
		c.known, c.last = map[int]*resident{}, max(0, last-longestGap/16)
		for _, proc := range all {
			c.known[proc.PID] = &resident{seen: now}
		}
	}
	for ; c.last < last; c.last++ {
		c.unborn[c.last+1] = now
	}
	maps.DeleteFunc(c.unborn, func(id int, since time.Time) bool {
		if _, err := unix.Getpgid(id); err != nil {
			return now.Sub(since) > longestFork
		}
		if isProcess(id) {
			c.known[id] = &resident{seen: now}
		}
		return true
	})
	if now.Sub(c.pruned) > time.Second {
		maps.DeleteFunc(c.known, func(pid int, _ *resident) bool { return !isProcess(pid) })
		c.pruned = now
	}
	return nil
}

// isProcess is false for the id of any thread but a process's first.
func isProcess(id int) bool { return unix.Tgkill(id, id, 0) != unix.ESRCH }
