//go:build amd64 || arm64

package trap

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// ErrGone says that a process has ended, or has started another program, while it was being looked at.
var ErrGone = errors.New("the process has ended")

// OrGone returns ErrGone in place of the errors that mean it.
func OrGone(err error) error {
	for _, gone := range []error{fs.ErrNotExist, unix.ESRCH, io.EOF, io.ErrUnexpectedEOF} {
		if errors.Is(err, gone) {
			return ErrGone
		}
	}
	return err
}

// StatusOf returns a number from a thread's status file, or 0.
func StatusOf(tid int, field string) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", tid))
	_, rest, _ := strings.Cut(string(status), "\n"+field+":\t")
	value, _, _ := strings.Cut(rest, "\n")
	number, _ := strconv.Atoi(value)
	return number
}

// ProcessOf returns the process that a thread belongs to, or 0.
func ProcessOf(tid int) int { return StatusOf(tid, "Tgid") }

// Memory is a process's. It stays with the program: once that has ended or been replaced, nothing can be read or written.
type Memory struct{ *os.File }

// WithMemory lends the memory of a thread's process.
func WithMemory(tid int, use func(Memory) error) error {
	file, err := os.OpenFile(fmt.Sprintf("/proc/%d/mem", tid), os.O_RDWR, 0)
	if err != nil {
		return OrGone(err)
	}
	defer file.Close()
	return OrGone(use(Memory{file}))
}

// ReadWords fills some words from an address.
func (m Memory) ReadWords(at uint64, words []uint64) error {
	return binary.Read(io.NewSectionReader(m, int64(at), int64(binary.Size(words))), binary.LittleEndian, words)
}

// WriteWords writes some words to an address.
func (m Memory) WriteWords(at uint64, words ...uint64) error {
	return binary.Write(io.NewOffsetWriter(m, int64(at)), binary.LittleEndian, words)
}

// WithFile lends one of a thread's open files.
func WithFile(tid, fd int, use func(own int) error) error {
	process, err := unix.PidfdOpen(ProcessOf(tid), 0)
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

// Path returns the file that a call such as openat names by its first two arguments, in a form that the harness can use.
func (c Call) Path() string {
	name := make([]byte, unix.PathMax)
	_ = WithMemory(c.Thread, func(m Memory) error { // the read ends early at the end of the memory, and fails for a null pointer
		_, err := m.ReadAt(name, int64(c.Args[1]))
		return err
	})
	name, _, _ = bytes.Cut(name, []byte{0})
	if filepath.IsAbs(string(name)) {
		return string(name)
	}
	from := fmt.Sprintf("/proc/%d/cwd", c.Thread)
	if fd := int32(c.Args[0]); fd != unix.AT_FDCWD {
		from = fmt.Sprintf("/proc/%d/fd/%d", c.Thread, fd)
	}
	return strings.TrimSuffix(from+"/"+string(name), "/")
}
