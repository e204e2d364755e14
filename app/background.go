package app

import "github.com/gully/gully/internal/crash"

// offMain runs a job that may wait for the disk, after those before it, and then what it returns on Fyne's thread.
// Quitting waits for the job.
func (e *editor) offMain(job func() (then func())) {
	previous, over := e.lastJob, make(chan struct{})
	e.lastJob = over
	e.working.Go(func() {
		defer close(over)
		defer crash.Guard()
		if previous != nil {
			<-previous
		}
		if then := job(); then != nil {
			e.onMain(then)
		}
	})
}

// unlessFailed returns then, or what shows the error.
func (e *editor) unlessFailed(err error, then func()) func() {
	if err != nil {
		return func() { e.showError(err) }
	}
	return then
}

// soon runs a job on Fyne's thread, after the event that is being handled there.
func (e *editor) soon(job func()) {
	go func() {
		defer crash.Guard()
		e.onMain(job)
	}()
}
