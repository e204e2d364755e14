package timeslice

import (
	"context"
	"errors"
	"runtime"
	"testing"
	"time"
)

func TestASliceCanBeCancelledAfterItsTimeIsUp(t *testing.T) {
	parent, cancel := context.WithCancel(t.Context())
	slice, release := New(parent, time.Millisecond)
	defer release()
	<-slice.Done()
	if IsCancelled(slice) || IsCancelled(parent) {
		t.Error("running out of time counts as being cancelled")
	}
	cancel()
	if !IsCancelled(slice) || !IsCancelled(parent) || !errors.Is(slice.Err(), context.DeadlineExceeded) {
		t.Errorf("the cancellation is missed, or has changed the slice's error to %v", slice.Err())
	}
}

func TestASliceEndsOnTimeThoughNoCoreIsFree(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	slice, release := New(t.Context(), time.Millisecond)
	defer release()
	end, _ := slice.Deadline()
	for time.Now().Before(end) {
	}
	if err := slice.Err(); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("at its deadline the error is %v", err)
	}
}
