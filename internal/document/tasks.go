package document

import (
	"context"
	"sync"

	"github.com/gully/gully/internal/crash"
)

// sequence runs functions in the background, one after another. One goroutine may use it.
type sequence struct {
	last chan struct{} // closed when all so far have returned; nil if there have been none
}

func (q *sequence) add(run func()) {
	before := *q
	done := make(chan struct{})
	q.last = done
	go func() {
		defer close(done)
		defer crash.Guard()
		before.wait()
		run()
	}()
}

func (q *sequence) wait() {
	if q.last != nil {
		<-q.last
	}
}

// tasks lets any goroutine watch and cancel the work of a sequence. P is the progress of one task.
type tasks[P any] struct {
	mutex    sync.Mutex
	cancels  []context.CancelFunc // the first is of the task that is under way
	progress P
}

// add runs a task on q, which must be the same for all. The task calls done once it no longer counts as under way.
func (t *tasks[P]) add(ctx context.Context, q *sequence, run func(ctx context.Context, report func(P), done func())) {
	ctx, cancel := context.WithCancel(ctx)
	t.locked(func() { t.cancels = append(t.cancels, cancel) })
	q.add(func() {
		defer cancel()
		run(ctx, func(progress P) { t.locked(func() { t.progress = progress }) }, t.dropFirst)
	})
}

func (t *tasks[P]) dropFirst() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	var none P
	t.progress = none
	t.cancels = t.cancels[1:]
}

// status returns the progress of the first task, and the number that have not ended.
func (t *tasks[P]) status() (progress P, count int) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.progress, len(t.cancels)
}

// cancel gives up the first tasks, at most that many.
func (t *tasks[P]) cancel(most int) {
	t.locked(func() {
		for _, cancel := range t.cancels[:min(most, len(t.cancels))] {
			cancel()
		}
	})
}

func (t *tasks[P]) locked(change func()) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	change()
}
