//go:build amd64 || arm64

package sandbox

import (
	"errors"
	"io/fs"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/retrydrill/retrydrill/internal/trap"
)

const dnsPort = 53

// filterHandler guards programs that share the machine's network. An io_uring could connect unseen, so they get none.
func (c *Cell) filterHandler() trap.Handler {
	return trap.Handler{
		Rules:  []trap.Rule{trap.On(unix.SYS_CONNECT), trap.On(unix.SYS_SENDTO, trap.Given(4)), trap.On(unix.SYS_IO_URING_SETUP)},
		Handle: c.filter,
	}
}

func (c *Cell) filter(call trap.Call) trap.Answer {
	at, length := call.Args[1], call.Args[2]
	switch call.Number {
	case unix.SYS_IO_URING_SETUP:
		return trap.Refuse(unix.ENOSYS)
	case unix.SYS_SENDTO:
		at, length = call.Args[4], call.Args[5]
	}
	guard := c.site.guard
	switch to, err := readAddress(call.Thread, at, length); {
	case errors.Is(err, fs.ErrPermission):
		return c.refuse("an address that retrydrill may not read without the capability SYS_PTRACE")
	case err != nil:
		return trap.Refuse(unix.EFAULT)
	case !to.IsValid():
	case to.Port() == dnsPort && len(guard.options.Reach) == 0: // also one on loopback would pass the name on
		return c.refuse("a name server")
	case !to.local() && to.Port() != dnsPort && !slices.Contains(guard.reachable, to.Addr()):
		return c.refuse(to.String())
	case !to.local() && to.Port() != dnsPort:
		c.site.trial.Reached(c.worker, to.String())
	}
	return trap.Answer{}
}

func (c *Cell) refuse(address string) trap.Answer {
	c.site.trial.Refused(c.worker, address)
	return trap.Refuse(unix.ECONNREFUSED)
}
