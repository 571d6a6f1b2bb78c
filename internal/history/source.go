package history

import "fmt"

// Source is a line of the target's own code.
type Source struct {
	// File is relative to the config's folder, with slashes.
	File     string `json:"file"`
	Line     int    `json:"line"`
	Function string `json:"function,omitempty"`
}

// String gives the form that editors and terminals link: "shop/tasks.py:38".
func (s Source) String() string { return fmt.Sprintf("%s:%d", s.File, s.Line) }
