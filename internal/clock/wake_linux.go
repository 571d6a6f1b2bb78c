//go:build amd64 || arm64

package clock

import (
	"cmp"
	"runtime"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/retrydrill/retrydrill/internal/trap"
)

// wake ends a wait as its timeout would, and reports whether the thread was still in it.
// The thread is traced only for that moment, so that its signals and its exit status are left alone.
func wake(tid int, w wait, ahead time.Duration) (ended bool, err error) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		// Only the thread that traces may ask. If that ends with this goroutine, the kernel lets go of whatever it still traces.
		runtime.LockOSThread()
		var signal int32
		if signal, err = interrupt(tid); err != nil {
			return
		}
		ended, err = end(tid, w, ahead)
		if err = cmp.Or(err, ptrace(unix.PTRACE_DETACH, tid, uintptr(signal))); err == nil {
			runtime.UnlockOSThread()
		}
	}()
	<-done
	return ended, trap.OrGone(err)
}

// interrupt stops a thread. It returns the signal that came first, if one did, which must be passed on.
func interrupt(tid int) (signal int32, err error) {
	if err := unix.PtraceSeize(tid); err != nil {
		return 0, err
	}
	if err := unix.PtraceInterrupt(tid); err != nil {
		return 0, err
	}
	var info unix.Siginfo
	// The status of a process that is killed meanwhile is left for its parent.
	for err = unix.EINTR; err == unix.EINTR; {
		err = unix.Waitid(unix.P_PID, tid, &info, unix.WSTOPPED|unix.WEXITED|unix.WNOWAIT|unix.WALL, nil)
	}
	if err != nil {
		return 0, trap.ErrGone
	}
	if _, _, errno := unix.Syscall6(unix.SYS_PTRACE, unix.PTRACE_GETSIGINFO, uintptr(tid), 0, uintptr(unsafe.Pointer(&info)), 0, 0); errno != 0 {
		return 0, errno
	}
	if info.Code>>8 == unix.PTRACE_EVENT_STOP {
		return 0, nil
	}
	return info.Signo, nil
}

func end(tid int, w wait, ahead time.Duration) (bool, error) {
	var r registers
	if err := unix.PtraceGetRegs(tid, &r.PtraceRegs); err != nil || !r.interruptedIn(w.call) {
		return false, err
	}
	// Since the look, the thread may have woken, and begun a new wait in the same place.
	if again, timed := waitIn(tid, w.call, ahead); w.absolute && (!timed || again.deadline > monotonic(ahead)) {
		return false, nil
	}
	if !w.absolute && sleepsOf(tid) > w.sleeps+1 {
		return false, nil
	}
	if w.remaining != 0 { // the call has sets of files to clear, so the kernel must end it
		return true, trap.WithMemory(tid, func(m trap.Memory) error { return m.WriteWords(w.remaining, 0, 0) })
	}
	r.finish(w.call, w.result)
	return true, unix.PtraceSetRegs(tid, &r.PtraceRegs)
}

func ptrace(request, tid int, data uintptr) error {
	if _, _, errno := unix.Syscall6(unix.SYS_PTRACE, uintptr(request), uintptr(tid), 0, data, 0, 0); errno != 0 {
		return errno
	}
	return nil
}
