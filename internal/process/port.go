package process

import (
	"errors"
	"io"
	"math/rand/v2"
	"net"
)

// ReservePort finds a free TCP port for a worker to listen on. The port is the caller's until it closes the hold.
//
// A port from the kernel's ephemeral range could be given to another socket before the worker binds it, so the
// port comes from below that range. Holding the UDP port of the same number keeps other harnesses off it.
func ReservePort() (port int, hold io.Closer, err error) {
	loopback := net.IPv4(127, 0, 0, 1)
	for range 200 {
		port = 12000 + rand.IntN(20000)
		udp, err := net.ListenUDP("udp4", &net.UDPAddr{IP: loopback, Port: port})
		if err != nil {
			continue
		}
		if isFree(port) {
			return port, udp, nil
		}
		udp.Close()
	}
	return 0, nil, errors.New("no free port on loopback between 12000 and 32000")
}

// isFree connects rather than binds: a child being forked would hold a copy of a bound socket for a moment.
func isFree(port int) bool {
	conn, err := net.DialTCP("tcp4", nil, &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
	if err == nil {
		conn.Close()
	}
	return err != nil
}
