//go:build amd64 || arm64

package clock

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/procfs"

	"github.com/retrydrill/retrydrill/internal/trap"
)

// Programs take the time from the vDSO, a small library that the kernel maps into each process. That holds for every
// language, for static programs, and whatever the environment says. Each of its functions is made to jump to a stub
// that asks the kernel, and adds a number of seconds. The process gets a private copy of the pages, so no other is touched.

// stub replaces one function of the vDSO.
type stub struct {
	symbol string
	// code is told how many bytes from its start the number is.
	code func(toNumber int64) []byte
}

// room is how much is taken from the end of the vDSO, which holds only padding and section headers.
// It has the number, a token, and the stubs.
const room, tokenAt, codeAt = 192, 8, 16

// layout is a patched image of this kernel's vDSO, which is the same in every process.
type layout []byte

var errUnknownVDSO = errors.New("this kernel's vDSO has an unknown form")

var ownLayout = sync.OnceValues(func() (layout, error) {
	self, err := procfs.Self()
	if err != nil {
		return nil, err
	}
	mappings, err := self.ProcMaps()
	i := slices.IndexFunc(mappings, func(m *procfs.ProcMap) bool { return m.Pathname == "[vdso]" })
	if i < 0 {
		return nil, errors.Join(err, errors.New("this system gives programs no vDSO"))
	}
	image := make([]byte, mappings[i].EndAddr-mappings[i].StartAddr)
	err = trap.WithMemory(self.PID, func(m trap.Memory) error {
		_, err := m.ReadAt(image, int64(mappings[i].StartAddr))
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("reading the vDSO: %w", err)
	}
	return image, redirect(image)
})

func redirect(image []byte) error {
	file, err := elf.NewFile(bytes.NewReader(image))
	if err != nil {
		return errUnknownVDSO
	}
	numberAt := int64(len(image) - room)
	for _, segment := range file.Progs {
		if segment.Vaddr != segment.Off || int64(segment.Off+segment.Filesz) > numberAt {
			return errUnknownVDSO
		}
	}
	symbols, _ := file.DynamicSymbols() // none, if they cannot be read
	at := numberAt + codeAt
	for _, s := range stubs {
		i := slices.IndexFunc(symbols, func(symbol elf.Symbol) bool { return symbol.Name == s.symbol })
		if i < 0 || symbols[i].Size < uint64(len(jump(0))) {
			return errUnknownVDSO
		}
		copy(image[symbols[i].Value:], jump(at-int64(symbols[i].Value)))
		at += int64(copy(image[at:], s.code(numberAt-at)))
	}
	return nil
}

// patch is a layout with a token, by which the processes that have it are known. A forked process inherits both.
type patch struct {
	layout layout
	token  uint64
}

// open finds a process's number, and says whether it has the patch.
func (p patch) open(pid int, use func(m trap.Memory, numberAt uint64, patched bool) error) error {
	return trap.WithMemory(pid, func(m trap.Memory) error {
		start, err := vdsoOf(pid)
		if err != nil {
			return err
		}
		var token [1]uint64
		numberAt := start + uint64(len(p.layout)) - room
		if err := m.ReadWords(numberAt+tokenAt, token[:]); err != nil {
			return trap.ErrGone
		}
		return use(m, numberAt, token[0] == p.token)
	})
}

func vdsoOf(pid int) (uint64, error) {
	const sysinfoHeader, entrySize = 33, 16
	vector, err := os.ReadFile(fmt.Sprintf("/proc/%d/auxv", pid))
	if err != nil {
		return 0, err
	}
	for entry := range slices.Chunk(vector, entrySize) {
		if len(entry) == entrySize && binary.LittleEndian.Uint64(entry) == sysinfoHeader {
			return binary.LittleEndian.Uint64(entry[8:]), nil
		}
	}
	return 0, trap.ErrGone
}

// apply patches a process that is held at its start, and reports whether that had not been done before.
func (p patch) apply(pid int, ahead time.Duration) (fresh bool, err error) {
	err = p.open(pid, func(m trap.Memory, numberAt uint64, patched bool) error {
		if fresh = !patched; patched {
			return nil
		}
		if _, err := m.WriteAt(p.layout, int64(numberAt)+room-int64(len(p.layout))); err != nil {
			return err
		}
		return m.WriteWords(numberAt, uint64(ahead/time.Second), p.token)
	})
	return fresh && err == nil, err
}

// move sets a process's number, and reports whether it has the patch. If so, it calls before first.
func (p patch) move(pid int, ahead time.Duration, before func()) (moved bool, err error) {
	err = p.open(pid, func(m trap.Memory, numberAt uint64, patched bool) error {
		if moved = patched; !patched {
			return nil
		}
		before()
		return m.WriteWords(numberAt, uint64(ahead/time.Second))
	})
	return moved && err == nil, err
}
