package wire

import (
	"errors"
	"fmt"
	"net"
	"syscall"
	"time"
)

// Refuse resets the open connections, and has the kernel refuse new ones until Reopen.
func (l *listener) Refuse() {
	l.unbind()
	l.refuse(true)
}

// Stall resets the open connections, and leaves attempts at new ones unanswered until Reopen.
// A kernel drops them once the queue of a socket that accepts nothing is full.
func (l *listener) Stall() error {
	l.Refuse()
	if err := l.bind(); err != nil {
		return err
	}
	l.control(func(fd int) { _ = syscall.Listen(fd, 0) }) // a longer queue only takes more to fill
	const longestQueue = 256
	for timeout := time.Minute; len(l.fillers) < longestQueue; timeout = 20 * time.Millisecond {
		filler, err := net.DialTimeout("tcp4", l.Addr(), timeout)
		if failure, ok := errors.AsType[net.Error](err); ok && failure.Timeout() {
			return nil
		}
		if err != nil {
			return fmt.Errorf("filling a listener's queue: %w", err)
		}
		l.fillers = append(l.fillers, filler)
	}
	return errors.New("this system does not let connections to loopback time out")
}

// Reopen ends Refuse or Stall.
func (l *listener) Reopen() error {
	l.unbind()
	l.refuse(false)
	if err := l.bind(); err != nil {
		return err
	}
	l.accept()
	return nil
}

func (l *listener) unbind() {
	if l.socket != nil {
		// A child that is being forked has a copy of the socket, which would go on listening after Close.
		l.control(func(fd int) { _ = syscall.Shutdown(fd, syscall.SHUT_RD) })
		l.socket.Close()
	}
	for _, filler := range l.fillers {
		filler.Close()
	}
	l.socket, l.fillers = nil, nil
}

func (l *listener) control(change func(fd int)) {
	if raw, err := l.socket.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { change(int(fd)) }) // fails only on a closed socket
	}
}
