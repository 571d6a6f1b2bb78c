package drill

import (
	"sync"
	"time"
)

// slots bounds how many trials run at once, and how many of those do more than wait. It is safe for concurrent use.
type slots struct {
	most, mostWorking int
	// waiting counts the trials that only wait.
	waiting func() int
	freed   chan struct{}

	mu    sync.Mutex
	taken int
}

func newSlots(most, mostWorking int, waiting func() int) *slots {
	return &slots{most: most, mostWorking: mostWorking, waiting: waiting, freed: make(chan struct{}, most)}
}

// take waits until a trial may start.
func (s *slots) take() (release func()) {
	for !s.tryToTake() {
		select {
		case <-s.freed:
		case <-time.After(20 * time.Millisecond): // nothing tells when a trial begins to wait
		}
	}
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.taken--
		select {
		case s.freed <- struct{}{}:
		default:
		}
	}
}

func (s *slots) tryToTake() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	free := s.taken < s.most && s.taken-s.waiting() < s.mostWorking
	if free {
		s.taken++
	}
	return free
}
