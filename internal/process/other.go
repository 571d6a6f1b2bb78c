//go:build !linux

package process

// Processes returns none, since only Linux has marks.
func (Mark) Processes() []int { return nil }

func awaitExit(int) {}
