//go:build amd64 || arm64

package sandbox

import (
	"bytes"
	"encoding/binary"
	"net/netip"

	"golang.org/x/sys/unix"

	"github.com/retrydrill/retrydrill/internal/trap"
)

// address is what a program passes to connect. It has an IP address, a path, or neither.
type address struct {
	netip.AddrPort
	path string
}

func readAddress(tid int, at, length uint64) (a address, err error) {
	raw := make([]byte, min(uint32(length), unix.SizeofSockaddrAny))
	err = trap.WithMemory(tid, func(m trap.Memory) error {
		_, err := m.ReadAt(raw, int64(at))
		return err
	})
	return parseAddress(raw), err
}

func parseAddress(raw []byte) (a address) {
	if len(raw) < 4 {
		return a
	}
	switch family, port := binary.NativeEndian.Uint16(raw), binary.BigEndian.Uint16(raw[2:]); {
	case family == unix.AF_INET && len(raw) >= 8:
		a.AddrPort = netip.AddrPortFrom(netip.AddrFrom4([4]byte(raw[4:])), port)
	case family == unix.AF_INET6 && len(raw) >= 24:
		a.AddrPort = netip.AddrPortFrom(netip.AddrFrom16([16]byte(raw[8:])).Unmap(), port)
	case family == unix.AF_UNIX:
		path, _, _ := bytes.Cut(raw[2:], []byte{0})
		a.path = string(path)
	}
	return a
}

// local reports whether it is an IP address of the machine or the namespace itself.
func (a address) local() bool { return a.Addr().IsLoopback() || a.Addr().IsUnspecified() }
