//go:build !linux || !(amd64 || arm64)

package trap

import "errors"

// Thread exists only on Linux.
type Thread struct{}

// NewThread fails.
func NewThread(func() error, ...Handler) (*Thread, error) {
	return nil, errors.New("that needs Linux on x86-64 or arm64")
}

// Do is never called.
func (*Thread) Do(func()) {}

// Close is never called.
func (*Thread) Close() {}

// Filter is never called.
func (*Thread) Filter() []byte { return nil }

// Adopt is never called.
func (*Thread) Adopt(int, int) {}
