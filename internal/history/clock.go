package history

import "cmp"

// Clock is one of the target's clocks: that of a program, or of a server.
type Clock struct {
	Name string `json:"name"`
	// Unmoved says why the clock stays behind at a jump. It is empty if the clock moves.
	Unmoved string `json:"unmoved,omitempty"`
	// Unread is set if the target was seen not to read it, or the config says so. Nothing then depends on it.
	Unread bool `json:"unread,omitempty"`
	// Alarms is set if the program has timers that end with a signal. Those keep to real time.
	Alarms bool `json:"alarms,omitempty"`
}

// Misleads reports whether the target may have taken a wrong time from the clock after a jump.
func (c Clock) Misleads() bool { return c.Unmoved != "" && !c.Unread }

// Compare orders clocks by name.
func (c Clock) Compare(other Clock) int {
	return cmp.Or(cmp.Compare(c.Name, other.Name), cmp.Compare(c.Unmoved, other.Unmoved))
}
