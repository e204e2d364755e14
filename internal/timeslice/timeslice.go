// Package timeslice lets a caller of the engine ask for two things with one context: to return after some time, and
// to give up even a step that outlasts that time.
package timeslice

import (
	"context"
	"errors"
	"time"
)

type parentKey struct{}

// New is [context.WithTimeout] with a context that remembers its parent for [IsCancelled].
func New(parent context.Context, length time.Duration) (context.Context, context.CancelFunc) {
	end := time.Now().Add(length)
	ctx, release := context.WithDeadline(context.WithValue(parent, parentKey{}, parent), end)
	return slice{ctx, end}, release
}

type slice struct {
	context.Context
	end time.Time
}

// Err waits for a timer that is overdue. While workers keep every core busy, Go runs timers up to 10 ms late.
func (s slice) Err() error {
	if !time.Now().Before(s.end) {
		<-s.Done()
	}
	return s.Context.Err()
}

// IsCancelled reports whether ctx has been cancelled, or is a slice whose parent has. The slice's own Err cannot tell
// that once its time is up, as a context keeps its first error.
func IsCancelled(ctx context.Context) bool {
	if errors.Is(ctx.Err(), context.Canceled) {
		return true
	}
	parent, isSlice := ctx.Value(parentKey{}).(context.Context)
	return isSlice && IsCancelled(parent)
}
