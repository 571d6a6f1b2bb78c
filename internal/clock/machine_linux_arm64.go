package clock

import (
	"encoding/binary"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/retrydrill/retrydrill/internal/trap"
)

// The calls that this architecture lacks.
const sysAlarm, sysPoll, sysSelect, sysEpollWait = -2, -3, -4, -5

// ownRules has the calls by which a program shows that it has begun. A C library makes the first, and Go the second, with 8 KiB.
var ownRules = []trap.Rule{trap.On(unix.SYS_SET_TID_ADDRESS), trap.On(unix.SYS_SCHED_GETAFFINITY, trap.Is(1, 8192))}

const instruction = 4 // bytes

var stubs = []stub{
	{"__kernel_clock_gettime", func(toNumber int64) []byte {
		return assemble(
			0xaa0003e2,                           // mov x2, x0
			0xd2800008|unix.SYS_CLOCK_GETTIME<<5, // mov x8, number
			0xd4000001,                           // svc 0
			0x35000000|10<<5,                     // cbnz w0, to the ret
			0x7100005f|unix.CLOCK_TAI<<10,        // cmp w2, the last clock
			0x54000008|8<<5,                      // b.hi to the ret
			0x53017c42,                           // lsr w2, w2, 1
			0x7100045f,                           // cmp w2, 1: 2 and 3 count CPU time
			0x54000000|5<<5,                      // b.eq to the ret
			loadNumber(toNumber-9*instruction),
			0xf9400024, 0x8b030084, 0xf9000024, // ldr x4, [x1]; add x4, x4, x3; str x4, [x1]
			0xd65f03c0, // ret
		)
	}},
	{"__kernel_gettimeofday", func(toNumber int64) []byte {
		return assemble(
			0xaa0003e2,                          // mov x2, x0
			0xd2800008|unix.SYS_GETTIMEOFDAY<<5, // mov x8, number
			0xd4000001,                          // svc 0
			0xb4000002|5<<5,                     // cbz x2, to the ret
			loadNumber(toNumber-4*instruction),
			0xf9400044, 0x8b030084, 0xf9000044, // ldr x4, [x2]; add x4, x4, x3; str x4, [x2]
			0xd65f03c0, // ret
		)
	}},
}

// loadNumber is ldr x3, from a place that is given from the instruction.
func loadNumber(at int64) uint32 { return 0x58000003 | (uint32(at/instruction)&0x7ffff)<<5 }

// jump returns code that goes to a place, which is given from its start. It begins with bti c, as a function must.
func jump(to int64) []byte {
	return assemble(0xd503245f, 0x14000000|uint32((to-instruction)/instruction)&0x3ffffff)
}

func assemble(instructions ...uint32) (code []byte) {
	for _, i := range instructions {
		code = binary.LittleEndian.AppendUint32(code, i)
	}
	return code
}

// registers are those of a thread that is stopped on its way out of the kernel.
type registers struct{ unix.PtraceRegs }

// interruptedIn reports whether the thread is in a call that has not ended by itself.
// If the kernel may make the call again, it has already put the thread back before it.
func (r *registers) interruptedIn(c call) bool {
	unfinished := r.Pc == c.pc-instruction || (r.Pc == c.pc && int64(r.Regs[0]) == -int64(unix.EINTR))
	return unfinished && r.Sp == c.sp && slices.Equal(r.Regs[1:6], c.args[1:])
}

// finish has the call return a result, and keeps the kernel from making it again.
func (r *registers) finish(c call, result int64) { r.Regs[0], r.Pc = uint64(result), c.pc }
