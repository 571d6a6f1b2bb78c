//go:build amd64 || arm64

package clock

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// errGone says that a process has ended, or has started another program, while it was being looked at.
var errGone = errors.New("the process has ended")

func orGone(err error) error {
	for _, gone := range []error{fs.ErrNotExist, unix.ESRCH, io.EOF, io.ErrUnexpectedEOF} {
		if errors.Is(err, gone) {
			return errGone
		}
	}
	return err
}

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
		return c, orGone(err)
	}
	a := &c.args
	if _, err := fmt.Sscan(string(line), &c.number, &a[0], &a[1], &a[2], &a[3], &a[4], &a[5], &c.sp, &c.pc); err != nil {
		c = call{number: -1} // "running", or only the two registers
	}
	return c, nil
}

// statusOf returns a number from a thread's status file, or 0.
func statusOf(tid int, field string) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", tid))
	_, rest, _ := strings.Cut(string(status), "\n"+field+":\t")
	value, _, _ := strings.Cut(rest, "\n")
	number, _ := strconv.Atoi(value)
	return number
}

func sleepsOf(tid int) int  { return statusOf(tid, "voluntary_ctxt_switches") }
func processOf(tid int) int { return statusOf(tid, "Tgid") }

// memory is a process's. It stays with the program: once that has ended or been replaced, nothing can be read or written.
type memory struct{ *os.File }

func withMemory(tid int, use func(memory) error) error {
	file, err := os.OpenFile(fmt.Sprintf("/proc/%d/mem", tid), os.O_RDWR, 0)
	if err != nil {
		return orGone(err)
	}
	defer file.Close()
	return orGone(use(memory{file}))
}

func (m memory) read(at uint64, words []uint64) error {
	return binary.Read(io.NewSectionReader(m, int64(at), int64(binary.Size(words))), binary.LittleEndian, words)
}

func (m memory) write(at uint64, words ...uint64) error {
	return binary.Write(io.NewOffsetWriter(m, int64(at)), binary.LittleEndian, words)
}

// readTime reads seconds and their fraction, in some unit. It fails for a null pointer, and for a time that means "never".
func readTime(tid int, at uint64, unit time.Duration) (_ time.Duration, ok bool) {
	const never = 1 << 32
	var t [2]uint64
	if at == 0 || withMemory(tid, func(m memory) error { return m.read(at, t[:]) }) != nil || t[0] > never {
		return 0, false
	}
	return time.Duration(t[0])*time.Second + time.Duration(t[1])*unit, true
}

// withFile lends one of a thread's open files.
func withFile(tid, fd int, use func(own int) error) error {
	process, err := unix.PidfdOpen(processOf(tid), 0)
	if err != nil {
		return err
	}
	defer unix.Close(process)
	own, err := unix.PidfdGetfd(process, fd, 0)
	if err != nil {
		return err
	}
	defer unix.Close(own)
	return use(own)
}
