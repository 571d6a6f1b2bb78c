package clock

import (
	"fmt"
	"runtime"

	"golang.org/x/sys/unix"
)

// The places in seccomp_data of a call's number, its architecture, and the lower halves of its first two arguments.
const numberAt, architectureAt, firstAt, secondAt = 0, 4, 16, 24

// condition holds if a system call has a value at a place.
type condition struct{ at, value uint32 }

// startCalls lists, for each architecture, the calls by which a program shows that it has begun.
var startCalls = map[string][][]condition{
	// arch_prctl(ARCH_SET_FS) sets up thread-local storage. The loader makes it once the libraries are mapped.
	"amd64": {{{architectureAt, unix.AUDIT_ARCH_X86_64}, {numberAt, 158}, {firstAt, 0x1002}}},
	// That takes no call here. A C library makes set_tid_address at the same point, and Go sched_getaffinity with 8 KiB.
	"arm64": {
		{{architectureAt, unix.AUDIT_ARCH_AARCH64}, {numberAt, 96}},
		{{architectureAt, unix.AUDIT_ARCH_AARCH64}, {numberAt, 123}, {secondAt, 8192}},
	},
}

// startFilter returns a BPF program that reports the start calls, and allows all others.
func startFilter() (filter []unix.SockFilter, err error) {
	calls := startCalls[runtime.GOARCH]
	if calls == nil {
		return nil, fmt.Errorf("that is not built for %s", runtime.GOARCH)
	}
	for _, call := range calls {
		for i, c := range call {
			toNextCall := uint8(2*(len(call)-i) - 1)
			filter = append(filter,
				unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: c.at},
				unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: c.value, Jf: toNextCall})
		}
		filter = append(filter, unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_USER_NOTIF})
	}
	return append(filter, unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW}), nil
}
