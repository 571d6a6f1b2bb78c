package process

import (
	"os"
	"slices"
	"strconv"

	"github.com/prometheus/procfs"
)

// Threads are some threads, by their ids.
type Threads []int

// ThreadsOf returns none for a process that has ended.
func ThreadsOf(pid int) (threads Threads) {
	folder, err := os.Open("/proc/" + strconv.Itoa(pid) + "/task")
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(0)
	for _, name := range names {
		id, _ := strconv.Atoi(name)
		threads = append(threads, id)
	}
	return threads
}

// Running returns the threads of the processes with the mark that run or want to.
func (m Mark) Running() (running Threads) {
	for _, pid := range m.Processes() {
		running = append(running, ThreadsOf(pid).StillRunning()...)
	}
	return running
}

// StillRunning leaves out those that sleep or have ended.
func (t Threads) StillRunning() Threads {
	return slices.DeleteFunc(t, func(id int) bool { return activityOfThread(id) != Busy })
}

// Name returns that of the first, or nothing.
func (t Threads) Name() (name string) {
	if len(t) > 0 {
		if thread, err := procfs.NewProc(t[0]); err == nil {
			name, _ = thread.Comm()
		}
	}
	return name
}

func activityOfThread(id int) Activity {
	var start [96]byte // "ID (NAME) STATE" and some numbers
	name := strconv.Itoa(id)
	if fields := statFields("/proc/"+name+"/task/"+name+"/stat", start[:]); len(fields) > 0 {
		return activityOf(fields[0])
	}
	return Gone
}
