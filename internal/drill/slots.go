package drill

// slots bounds how many trials run at once. The bound can start low and grow. It is safe for concurrent use.
type slots struct {
	// free has a value for each trial that may start now, and withheld one for each slot that is still to be added.
	free, withheld chan struct{}
}

func newSlots(most, first int) *slots {
	s := &slots{free: make(chan struct{}, most), withheld: make(chan struct{}, most)}
	for n := range most {
		if n < first {
			s.free <- struct{}{}
		} else {
			s.withheld <- struct{}{}
		}
	}
	return s
}

// take waits until a slot is free.
func (s *slots) take() (release func()) {
	<-s.free
	return func() { s.free <- struct{}{} }
}

// grow adds a slot, unless there are as many as there may be.
func (s *slots) grow() {
	select {
	case slot := <-s.withheld:
		s.free <- slot
	default:
	}
}
