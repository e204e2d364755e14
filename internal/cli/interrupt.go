package cli

import (
	"context"
	"time"

	"github.com/gully/gully/internal/crash"
)

// promptly runs a job that writes no file. Sampling a huge map, or one step on it, can take a minute and cannot be
// interrupted, so a job that does not end soon after ctx is left running: the program is about to exit.
// The job has a goroutine of its own, so it must close any engine that it makes.
func promptly[T any](ctx context.Context, job func() (T, error)) (none T, _ error) {
	const grace = time.Second
	var result T
	ended := make(chan error, 1)
	go func() {
		defer crash.Guard()
		var err error
		result, err = job()
		ended <- err
	}()
	select {
	case err := <-ended:
		return result, err
	case <-ctx.Done():
	}
	select {
	case err := <-ended:
		return result, err
	case <-time.After(grace):
		return none, ctx.Err()
	}
}
