// Package defect switches on one deviation from a correct integration. Without $DEFECT, every program here is correct.
package defect

import (
	"os"
	"slices"
)

// Is reports whether $DEFECT is one of the names.
func Is(names ...string) bool { return slices.Contains(names, os.Getenv("DEFECT")) }
