package history

import (
	"errors"
	"sync"
	"testing"
	"time"
)

func newRecorder() *Recorder {
	return NewRecorder(Setting{}, func() time.Duration { return time.Hour })
}

func TestConcurrentEventsGetOneOrder(t *testing.T) {
	r := newRecorder()
	var writers sync.WaitGroup
	for range 50 {
		writers.Go(func() { r.Mark(Noted, "a", "x") })
	}
	writers.Wait()
	<-r.Changed()
	marks := r.Final().Marks
	if len(marks) != 50 {
		t.Fatalf("%d marks, want 50", len(marks))
	}
	for i, m := range marks {
		if m.At.Seq != i+1 || m.At.Jumped != 3600 {
			t.Errorf("mark %d is at %+v", i, m.At)
		}
	}
}

func TestOnlyTheFirstFailureIsKept(t *testing.T) {
	r := newRecorder()
	r.Fail(errors.New("the cause"))
	r.Fail(errors.New("its consequence"))
	if marks := r.Final().Marks; !r.Failed() || len(marks) != 1 || marks[0].Kind != Error || marks[0].Text != "the cause" {
		t.Errorf("failed is %v, with the marks %+v", r.Failed(), marks)
	}
}
