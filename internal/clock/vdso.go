package clock

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"time"
)

// patch is the hold on one Go process's clock.
//
// Go takes the time from the vDSO, a small library that the kernel maps into each process, and so gets round libfaketime.
// Before the runtime looks up its functions there, each symbol is pointed at a stub that calls the real function and adds
// a number. The process gets a private copy of the page, so no other is touched. A C library in the same process has
// done its own look-up by then, and is left to libfaketime.
type patch struct {
	// memory stays with the program: once that has ended or been replaced, nothing can be written.
	memory *os.File
	// aheadAt is the address of the stub's number.
	aheadAt int64
}

// newPatch patches a process that is held at its start, and whose vDSO lies between two addresses.
// It returns nil if that has been done before.
func newPatch(pid int, start, end int64, ahead time.Duration) (p *patch, err error) {
	if runtime.GOARCH != "amd64" {
		return nil, errors.New("that needs an x86-64 machine")
	}
	memory, err := os.OpenFile(fmt.Sprintf("/proc/%d/mem", pid), os.O_RDWR, 0)
	if err != nil {
		return nil, fmt.Errorf("its memory cannot be opened (%w); under Yama, its parents must stay alive", errors.Unwrap(err))
	}
	defer func() {
		if p == nil {
			memory.Close()
		}
	}()
	image := make([]byte, end-start)
	if _, err := memory.ReadAt(image, start); err != nil {
		return nil, fmt.Errorf("its vDSO cannot be read (%w)", errors.Unwrap(err))
	}
	stubAt, err := redirect(image, ahead)
	if err != nil || stubAt == 0 {
		return nil, err
	}
	if _, err := memory.WriteAt(image, start); err != nil {
		return nil, fmt.Errorf("its vDSO cannot be written (%w)", errors.Unwrap(err))
	}
	return &patch{memory, start + stubAt + addendAt}, nil
}

// set reports whether the program is still there.
func (p *patch) set(ahead time.Duration) bool {
	_, err := p.memory.WriteAt(seconds(ahead), p.aheadAt)
	return err == nil
}

func seconds(d time.Duration) []byte {
	return binary.LittleEndian.AppendUint64(nil, uint64(d/time.Second))
}

// redirect changes an image of the vDSO, and returns where in it the stubs are, or 0 if it had them already.
// They take the place of the first section header, which is 64 zeros in every such file.
func redirect(image []byte, ahead time.Duration) (stubAt int64, err error) {
	var header elf.Header64
	if _, err := binary.Decode(image, binary.LittleEndian, &header); err != nil || header.Shoff+64 > uint64(len(image)) {
		return 0, errUnknownVDSO
	}
	if image[header.Shoff] != 0 {
		return 0, nil
	}
	file, err := elf.NewFile(bytes.NewReader(image))
	if err != nil {
		return 0, errUnknownVDSO
	}
	symbols, _ := file.DynamicSymbols() // none, if they cannot be read
	table := file.SectionByType(elf.SHT_DYNSYM)
	if table == nil || table.Addr != table.Offset {
		return 0, errUnknownVDSO
	}
	for _, s := range stubs {
		i := slices.IndexFunc(symbols, func(symbol elf.Symbol) bool { return symbol.Name == s.symbol })
		if i < 0 {
			return 0, errUnknownVDSO
		}
		const valueInSymbol = 8
		entry := table.Offset + uint64(i+1)*elf.Sym64Size // the list leaves out the first entry
		at := header.Shoff + s.at
		binary.LittleEndian.PutUint64(image[entry+valueInSymbol:], at)
		copy(image[at:], s.code(int64(symbols[i].Value-at), addendAt-int64(s.at)))
	}
	copy(image[header.Shoff+addendAt:], seconds(ahead))
	return int64(header.Shoff), nil
}

var errUnknownVDSO = errors.New("this kernel's vDSO has an unknown form")
