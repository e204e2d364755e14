package doctor

import (
	"context"
	"errors"
	"time"

	"github.com/gully/gully/internal/crash"
)

var errNoAnswer = errors.New("it did not answer in time")

// closingTime is how long a device or an engine gets to close.
const closingTime = time.Second

// holder keeps a device or an engine on a goroutine of its own. A call into a driver cannot be interrupted, so one that
// takes too long is left behind with its goroutine.
type holder[R interface{ Close() }] struct {
	open   func() (R, error)
	jobs   chan func(R, error) // nil until the next use opens one
	closed chan struct{}
}

func (h *holder[R]) start() {
	jobs, closed := make(chan func(R, error), 1), make(chan struct{})
	h.jobs, h.closed = jobs, closed
	go func() {
		defer close(closed)
		defer crash.Guard()
		held, err := h.open()
		if err == nil {
			defer held.Close()
		}
		for job := range jobs {
			job(held, err)
		}
	}()
}

func (h *holder[R]) close() {
	if h.jobs == nil {
		return
	}
	close(h.jobs)
	h.jobs = nil
	select {
	case <-h.closed:
	case <-time.After(closingTime):
	}
}

// use gives a job what is held, and waits no longer than a limit. After an error, the next job gets a fresh one.
func use[R interface{ Close() }, T any](ctx context.Context, h *holder[R], limit time.Duration,
	job func(ctx context.Context, held R) (T, error)) (T, error) {
	type answer struct {
		value T
		err   error
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limit, errNoAnswer)
	defer cancel()
	if h.jobs == nil {
		h.start()
	}
	answers := make(chan answer, 1)
	h.jobs <- func(held R, err error) {
		a := answer{err: err}
		if err == nil {
			a.value, a.err = job(ctx, held)
		}
		answers <- a
	}
	var a answer
	select {
	case a = <-answers:
	case <-ctx.Done():
		a.err = ctx.Err()
	}
	if a.err != nil {
		if ctx.Err() != nil {
			a.err = context.Cause(ctx)
		}
		h.close()
	}
	return a.value, a.err
}
