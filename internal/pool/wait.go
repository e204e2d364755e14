package pool

import (
	"sync/atomic"
	"time"
)

const (
	spinTime = 200 * time.Microsecond // how long a thread spins before it sleeps
	spins    = 2048                   // between looks at the clock: some microseconds
)

// sleeper is a thread that can wait. Whoever makes it ready must then call wakeUp.
type sleeper struct {
	asleep atomic.Bool
	wake   chan struct{}
}

// spin reports whether ready came true within a moment.
func spin(ready func() bool) bool {
	for range spins {
		if ready() {
			return true
		}
	}
	return false
}

func (s *sleeper) await(ready func() bool) {
	var since time.Time
	for !spin(ready) {
		switch {
		case since.IsZero():
			since = time.Now()
		case time.Since(since) > spinTime:
			s.asleep.Store(true)
			if !ready() {
				<-s.wake
			}
			s.asleep.Store(false)
			since = time.Time{}
		}
	}
}

// wakeUp reports whether the thread was asleep.
func (s *sleeper) wakeUp() bool {
	if !s.asleep.Load() {
		return false
	}
	select {
	case s.wake <- struct{}{}:
	default:
	}
	return true
}
