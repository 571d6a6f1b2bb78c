//go:build amd64 || arm64

package trap

import (
	"encoding/binary"
	"fmt"
	"os"
	"runtime"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Thread starts programs. Its filter and its namespaces pass on to them and to all their descendants.
type Thread struct {
	handlers []Handler
	rules    []Rule
	byNumber map[int]Handler
	work     chan func()
	running  sync.WaitGroup

	mu sync.Mutex
	// listeners has the thread's own, unless there are no handlers, and those of the processes that it has adopted.
	listeners []*os.File
	closed    bool
}

// NewThread runs prepare on a thread of its own, and then puts the filter on that. The caller must Close it.
func NewThread(prepare func() error, handlers ...Handler) (*Thread, error) {
	t, ready := &Thread{handlers: handlers, byNumber: map[int]Handler{}, work: make(chan func())}, make(chan error)
	for _, h := range handlers {
		for _, rule := range h.Rules {
			t.rules, t.byNumber[rule.Number] = append(t.rules, rule), h
		}
	}
	var listener int
	t.running.Go(func() {
		Isolated(func() {
			err := prepare()
			if err == nil && len(t.rules) > 0 {
				listener, err = filterThread(filter(t.rules))
			}
			if ready <- err; err != nil {
				return
			}
			for job := range t.work {
				job()
			}
		})
	})
	if err := <-ready; err != nil {
		return nil, err
	}
	if len(t.rules) > 0 {
		t.listen(listener)
	}
	return t, nil
}

// Filter returns the thread's filter as the kernel takes it, for a process that is to be adopted.
func (t *Thread) Filter() []byte {
	program, _ := binary.Append(nil, binary.NativeEndian, filter(t.rules)) // it has a fixed size
	return program
}

// Adopt treats a process as one that the thread has started. It has put the Filter on itself, and waits. Adopt owns its listener.
func (t *Thread) Adopt(pid, listener int) {
	for _, h := range t.handlers {
		if h.Begin != nil {
			h.Begin(pid)
		}
	}
	t.listen(listener)
}

func (t *Thread) listen(fd int) {
	_ = unix.SetNonblock(fd, true) // it fails only for a file that is not open
	listener := os.NewFile(uintptr(fd), "seccomp listener")
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed {
		listener.Close()
		return
	}
	t.listeners = append(t.listeners, listener)
	t.running.Go(func() { t.serve(listener) })
}

// Isolated runs a function on a thread that ends with it. That is never the main thread, which cannot end and which /proc/self shows.
func Isolated(job func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread()
		if unix.Gettid() == unix.Getpid() {
			defer runtime.UnlockOSThread()
			Isolated(job)
			return
		}
		job()
	}()
	<-done
}

// Do runs a function on the thread. That must not make a call which a handler selects.
func (t *Thread) Do(job func()) {
	done := make(chan struct{})
	t.work <- func() {
		defer close(done)
		job()
	}
	<-done
}

// Close must follow the last Do. For a descendant that is left, the selected calls fail from then on.
func (t *Thread) Close() {
	t.mu.Lock()
	t.closed = true
	t.mu.Unlock()
	for _, listener := range t.listeners {
		listener.Close()
	}
	close(t.work)
	t.running.Wait()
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
		_     int64
		errno int32
		flags uint32
	}
)

func (t *Thread) serve(file *os.File) {
	listener, err := file.SyscallConn()
	if err != nil {
		return // it is closed already
	}
	_ = listener.Read(func(fd uintptr) (done bool) { // until it is closed
		for isReadable(fd) {
			var held notification
			if ioctl(fd, unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&held)) != nil {
				continue // a signal has ended its wait
			}
			answer := t.byNumber[int(held.number)].Handle(Call{Thread: int(held.tid), Number: int(held.number), Args: held.args})
			reply := response{id: held.id, errno: -int32(answer.Errno)}
			if !answer.Made {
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
func filterThread(filter []unix.SockFilter) (int, error) {
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return 0, fmt.Errorf("prctl: %w", err)
	}
	// Linux 5.7 has the last flag, and so can let a held call go on. An older one would hold it for ever.
	const flags = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW | unix.SECCOMP_FILTER_FLAG_TSYNC_ESRCH
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	fd, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return 0, fmt.Errorf("this system refuses a seccomp listener (%w)", errno)
	}
	return int(fd), nil
}
