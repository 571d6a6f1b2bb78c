//go:build !linux

package process

import (
	"errors"
	"net"
)

// Processes returns none, since only Linux has marks.
func (Mark) Processes() []int { return nil }

func viewOf(*net.TCPConn) string { return "/proc" }

func awaitExit(int) {}

func recent(Mark) ([]int, error) { return nil, errors.ErrUnsupported }
