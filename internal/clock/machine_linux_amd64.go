package clock

import (
	"encoding/binary"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/retrydrill/retrydrill/internal/trap"
)

// The calls that not every architecture has.
const sysAlarm, sysPoll, sysSelect, sysEpollWait = unix.SYS_ALARM, unix.SYS_POLL, unix.SYS_SELECT, unix.SYS_EPOLL_WAIT

const archSetFS = 0x1002

// ownRules has the call by which a program shows that it has begun: it sets up its thread-local storage.
var ownRules = []trap.Rule{trap.On(unix.SYS_ARCH_PRCTL, trap.Is(0, archSetFS)), trap.On(sysAlarm)}

var stubs = []stub{
	{"__vdso_clock_gettime", func(toNumber int64) []byte {
		code := []byte{
			0xb8, unix.SYS_CLOCK_GETTIME, 0, 0, 0, 0x0f, 0x05, // mov eax, number; syscall
			0x85, 0xc0, 0x75, 21, // test eax, eax; jnz to the ret
			0x83, 0xff, unix.CLOCK_TAI, 0x77, 16, // cmp edi, the last clock; ja to the ret
			0xd1, 0xef, 0xff, 0xcf, 0x74, 10, // shr edi, 1; dec edi; jz to the ret: 2 and 3 count CPU time
		}
		code = refer(code, toNumber, 0x48, 0x8b, 0x15) // mov rdx, [number]
		return append(code, 0x48, 0x01, 0x16, 0xc3)    // add [rsi], rdx; ret
	}},
	{"__vdso_gettimeofday", func(toNumber int64) []byte {
		code := []byte{
			0xb8, unix.SYS_GETTIMEOFDAY, 0, 0, 0, 0x0f, 0x05, // mov eax, number; syscall
			0x48, 0x85, 0xff, 0x74, 10, // test rdi, rdi; jz to the ret
		}
		code = refer(code, toNumber, 0x48, 0x8b, 0x15) // mov rdx, [number]
		return append(code, 0x48, 0x01, 0x17, 0xc3)    // add [rdi], rdx; ret
	}},
	{"__vdso_time", func(toNumber int64) []byte {
		code := []byte{0xb8, unix.SYS_TIME, 0, 0, 0, 0x0f, 0x05} // mov eax, number; syscall
		code = refer(code, toNumber, 0x48, 0x03, 0x05)           // add rax, [number]
		code = append(code, 0x48, 0x85, 0xff, 0x74, 3)           // test rdi, rdi; jz to the ret
		return append(code, 0x48, 0x89, 0x07, 0xc3)              // mov [rdi], rax; ret
	}},
}

// jump returns code that goes to a place, which is given from its start.
func jump(to int64) []byte { return refer(nil, to, 0xe9) }

// refer appends an instruction that ends in the distance to a place, which is given from the code's start.
func refer(code []byte, to int64, instruction ...byte) []byte {
	code = append(code, instruction...)
	return binary.LittleEndian.AppendUint32(code, uint32(to-int64(len(code)+4)))
}

// registers are those of a thread that is stopped on its way out of the kernel.
type registers struct{ unix.PtraceRegs }

// interruptedIn reports whether the thread is in a call that has not ended by itself.
func (r *registers) interruptedIn(c call) bool {
	restarts := []int64{-512, -513, -514, -516} // the kernel's own results, from ERESTARTSYS on
	unfinished := int64(r.Rax) == -int64(unix.EINTR) || slices.Contains(restarts, int64(r.Rax))
	return unfinished && r.Rip == c.pc && r.Rsp == c.sp && int64(r.Orig_rax) >= 0 &&
		[6]uint64{r.Rdi, r.Rsi, r.Rdx, r.R10, r.R8, r.R9} == c.args
}

// finish has the call return a result, and keeps the kernel from making it again.
func (r *registers) finish(_ call, result int64) { r.Rax, r.Orig_rax = uint64(result), ^uint64(0) }
