//go:build !linux

package process

import "net"

// Processes returns none, since only Linux has marks.
func (Mark) Processes() []int { return nil }

func viewOf(*net.TCPConn) string { return "/proc" }

func awaitExit(int) {}
