package process

import (
	"errors"
	"io"
	"os"
	"sync"
	"syscall"
	"time"
)

// output copies one pipe from a process. End of file cannot tell when the command is done printing,
// because a child that it left behind keeps the pipe open.
type output struct {
	child, pipe    *os.File
	drained, ended chan struct{}
	draining       sync.Mutex
}

func newOutput(to io.Writer) (*output, error) {
	pipe, child, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	o := &output{child: child, pipe: pipe, drained: make(chan struct{}), ended: make(chan struct{})}
	go o.copy(to)
	return o, nil
}

func (o *output) copy(to io.Writer) {
	defer close(o.ended)
	buffer := make([]byte, 4096)
	for {
		n, err := o.pipe.Read(buffer)
		_, _ = to.Write(buffer[:n])
		switch {
		case errors.Is(err, os.ErrDeadlineExceeded):
			_ = o.pipe.SetReadDeadline(time.Time{})
			o.copyBuffered(to, buffer)
			o.drained <- struct{}{}
		case err != nil:
			return
		}
	}
}

// copyBuffered copies what is in the pipe now, without waiting for more.
func (o *output) copyBuffered(to io.Writer, buffer []byte) {
	const pipeCapacity = 1 << 20
	raw, err := o.pipe.SyscallConn()
	if err != nil {
		return
	}
	_ = raw.Read(func(fd uintptr) bool {
		for copied := 0; copied < pipeCapacity; {
			n, _ := syscall.Read(int(fd), buffer)
			if n <= 0 {
				break
			}
			_, _ = to.Write(buffer[:n])
			copied += n
		}
		return true
	})
}

// drain returns once everything that has been printed so far is copied.
func (o *output) drain() {
	o.draining.Lock()
	defer o.draining.Unlock()
	_ = o.pipe.SetReadDeadline(time.Now())
	select {
	case <-o.drained:
	case <-o.ended:
	}
}

func (o *output) close() {
	o.pipe.Close()
	<-o.ended
}
