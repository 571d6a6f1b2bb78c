//go:build amd64 || arm64

package clock

import (
	"fmt"
	"os"
	"runtime"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// watch holds every program that descends from a launch in some of its system calls, until a handler has seen them.
//
// A seccomp filter reports those. Unlike a tracer, it leaves signals and exit statuses alone.
// A filter belongs to a thread and to what that starts, so one thread does all launches.
type watch struct {
	listener *os.File
	launches chan func()
	running  sync.WaitGroup
}

// handler is given each call, without its registers.
type handler func(tid int, c call) answer

// answer says whether the handler has made the call itself, with success. If not, the kernel does.
type answer struct{ made bool }

func newWatch(handle handler) (*watch, error) {
	w := &watch{launches: make(chan func())}
	filtered := make(chan error)
	w.running.Go(func() {
		runtime.LockOSThread() // for good, so that the thread and its filter end with this goroutine
		var err error
		w.listener, err = filterThread()
		if filtered <- err; err != nil {
			return
		}
		for start := range w.launches {
			start()
		}
	})
	if err := <-filtered; err != nil {
		return nil, err
	}
	w.running.Go(func() { w.serve(handle) })
	return w, nil
}

// launch runs a function that starts a process.
func (w *watch) launch(start func()) {
	done := make(chan struct{})
	w.launches <- func() {
		defer close(done)
		start()
	}
	<-done
}

// close must follow the last launch. A descendant that is left can start no further program.
func (w *watch) close() {
	close(w.launches)
	w.listener.Close()
	w.running.Wait()
}

// notification and response are the kernel's seccomp_notif and seccomp_notif_resp.
type (
	notification struct {
		id     uint64
		tid    uint32
		_      uint32
		number int32
		_      [12]byte
		args   [6]uint64
	}
	response struct {
		id    uint64
		_     [12]byte
		flags uint32
	}
)

func (w *watch) serve(handle handler) {
	listener, err := w.listener.SyscallConn()
	if err != nil {
		return // it is closed already
	}
	_ = listener.Read(func(fd uintptr) (done bool) { // until it is closed
		for isReadable(fd) {
			var held notification
			if ioctl(fd, unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&held)) != nil {
				continue // a signal has ended its wait
			}
			reply := response{id: held.id}
			if !handle(int(held.tid), call{number: int(held.number), args: held.args}).made {
				reply.flags = unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE
			}
			_ = ioctl(fd, unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&reply)) // it fails if a signal has ended the wait
		}
		return false
	})
}

func isReadable(fd uintptr) bool {
	for {
		polled := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
		// The listener shows an error when a signal comes as it takes its lock.
		if _, err := unix.Poll(polled, 0); err != unix.EINTR && polled[0].Revents&unix.POLLERR == 0 {
			return polled[0].Revents&unix.POLLIN != 0
		}
	}
}

func ioctl(fd, request uintptr, argument unsafe.Pointer) error {
	for {
		switch _, _, errno := unix.Syscall(unix.SYS_IOCTL, fd, request, uintptr(argument)); errno {
		case 0:
			return nil
		case unix.EINTR:
		default:
			return errno
		}
	}
}

// filterThread puts the filter on the calling thread, and returns its listener.
func filterThread() (*os.File, error) {
	filter := filter()
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return nil, fmt.Errorf("prctl: %w", err)
	}
	// Linux 5.7 has the last flag, and so can let a held call go on. An older one would hold it for ever.
	const flags = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW | unix.SECCOMP_FILTER_FLAG_TSYNC_ESRCH
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	fd, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return nil, fmt.Errorf("this system refuses a seccomp listener (%w)", errno)
	}
	if err := unix.SetNonblock(int(fd), true); err != nil {
		unix.Close(int(fd))
		return nil, fmt.Errorf("setting up the seccomp listener: %w", err)
	}
	return os.NewFile(fd, "seccomp listener"), nil
}
