package wire

// Refuse resets the open connections, and has the kernel refuse new ones until Reopen.
func (l *listener) Refuse() { _ = l.become(refusing) } // only opening can fail

// Stall resets the open connections, and leaves attempts at new ones unanswered until Reopen.
func (l *listener) Stall() error { return l.become(stalling) }

// Reopen ends Refuse or Stall.
func (l *listener) Reopen() error { return l.become(accepting) }
