//go:build !linux || !(amd64 || arm64)

package sandbox

import (
	"context"
	"errors"
	"net"

	"github.com/retrydrill/retrydrill/internal/process"
	"github.com/retrydrill/retrydrill/internal/trap"
)

var errSystem = errors.New("that needs Linux on x86-64 or arm64")

type (
	mounts  struct{}
	network struct{}
)

// Enter has nothing to do on this system.
func Enter() (exitCode int, ranElsewhere bool) { return 0, false }

func (*Guard) tryNamespaces() error                             { return errSystem }
func (*Cell) open(Kind, []trap.Handler) error                   { return errSystem }
func (*Cell) openKept(context.Context, *process.Image) error    { return errSystem }
func (*mounts) close()                                          {}
func (*network) Dial(context.Context, string) (net.Conn, error) { return nil, errSystem }
func (*network) Listen(string) (net.Listener, error)            { return nil, errSystem }
func (*network) listening() []int                               { return nil }
func (*network) close()                                         {}

// StartApart is never called.
func (*Guard) StartApart(context.Context, process.Runtime, process.Spec) (process.Process, error) {
	return nil, errSystem
}
