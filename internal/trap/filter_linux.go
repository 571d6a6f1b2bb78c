//go:build amd64 || arm64

package trap

import (
	"runtime"

	"golang.org/x/sys/unix"
)

var architecture = map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64}[runtime.GOARCH]

// filter returns a BPF program that reports the calls which a rule selects, and allows all others.
func filter(rules []Rule) (program []unix.SockFilter) {
	const numberAt, architectureAt, argumentsAt = 0, 4, 16 // in seccomp_data
	type test struct {
		at uint32
		Condition
	}
	for _, rule := range rules {
		tests := []test{{architectureAt, Is(0, architecture)}, {numberAt, Is(0, uint32(rule.Number))}}
		for _, c := range rule.If {
			tests = append(tests, test{argumentsAt + 8*c.argument, c})
		}
		for i, t := range tests {
			jump := unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: t.value}
			if toNextRule := uint8(3*(len(tests)-i) - 2); t.negated {
				jump.Jt = toNextRule
			} else {
				jump.Jf = toNextRule
			}
			program = append(program,
				unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: t.at},
				unix.SockFilter{Code: unix.BPF_ALU | unix.BPF_AND | unix.BPF_K, K: t.mask}, jump)
		}
		program = append(program, unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_USER_NOTIF})
	}
	return append(program, unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW})
}
