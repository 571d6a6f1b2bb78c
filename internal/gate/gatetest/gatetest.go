// Package gatetest stands in for a trial's driver in the tests of peers.
package gatetest

import (
	"testing"
	"time"

	"github.com/retrydrill/retrydrill/internal/gate"
)

// EndHangs ends each hang once it has begun, until the test is over.
func EndHangs(t *testing.T, gates *gate.Gates) {
	go func() {
		for ticks := time.Tick(time.Millisecond); t.Context().Err() == nil; <-ticks {
			for _, hang := range gates.Look().Hangs {
				hang.End()
			}
		}
	}()
}
