//go:build !linux

package clock

import "errors"

// watch exists only on Linux.
type watch struct{}

func newWatch(inspector) (*watch, error) { return nil, errors.New("that needs Linux") }
func (*watch) launch(start func())       { start() }
func (*watch) close()                    {}
