// Package task moves work between Fyne's thread and the background, and ends it when the editor closes.
package task

import (
	"context"
	"sync"

	"fyne.io/fyne/v2"

	"github.com/gully/gully/internal/crash"
)

type Runner struct {
	ctx      context.Context
	cancel   context.CancelFunc
	running  sync.WaitGroup
	previous chan struct{} // closed once all jobs given to OffMain so far have ended
}

func NewRunner() *Runner {
	r := &Runner{}
	r.ctx, r.cancel = context.WithCancel(context.Background())
	return r
}

// Context ends when the editor begins to close.
func (r *Runner) Context() context.Context { return r.ctx }

// Stop ends the context, and waits for the jobs of Start and OffMain. It may be called again.
func (r *Runner) Stop() {
	r.cancel()
	r.running.Wait()
}

// Start runs a job on a goroutine of its own.
func (r *Runner) Start(job func()) {
	r.running.Go(func() {
		defer crash.Guard()
		job()
	})
}

// OffMain runs a job that may wait for the disk, after the earlier ones. What the job returns, unless that is nil,
// then runs on Fyne's thread. Call it from Fyne's thread.
func (r *Runner) OffMain(job func() (then func())) {
	previous := r.previous
	done := make(chan struct{})
	r.previous = done
	r.running.Go(func() {
		defer close(done)
		defer crash.Guard()
		if previous != nil {
			<-previous
		}
		if then := job(); then != nil {
			r.OnMain(then)
		}
	})
}

// OnMain runs a job on Fyne's thread and waits for it, so that jobs never pile up. It gives up after Stop.
func (r *Runner) OnMain(job func()) {
	if r.ctx.Err() != nil {
		return
	}
	done := make(chan struct{})
	fyne.Do(func() {
		if r.ctx.Err() == nil {
			job()
		}
		close(done)
	})
	select {
	case <-done:
	case <-r.ctx.Done():
	}
}

// AfterEvent runs a job on Fyne's thread, after the event that is being handled there.
func (r *Runner) AfterEvent(job func()) {
	go func() {
		defer crash.Guard()
		r.OnMain(job)
	}()
}
