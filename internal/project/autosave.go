package project

import (
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gully/gully/internal/atomicfile"
	"github.com/gully/gully/internal/crash"
)

// Autosave keeps a copy of unsaved work, for Orphans to find if the editor dies.
type Autosave struct {
	folder string
	latest func() (p *Project, path string, revision uint64)
	failed func(error)

	wake, stop, stopped chan struct{}
	closing             sync.Once
	failing             bool        // whether the last write has failed; only update uses it
	unwanted            atomic.Bool // whether the copy is to be removed, whatever latest returns
	mutex               sync.Mutex
	replaced            []Orphan // to discard after the next write; under mutex

	writing  sync.Mutex // guards the fields below
	lease    *lease     // nil until there is something to keep
	revision uint64     // of the copy
	path     string     // of the copy's project
}

// StartAutosave calls latest at each interval, on a goroutine of its own, and writes the project into folder unless its
// revision and path are those of the last. path is the project's own file, or "". A nil project removes the copy, as
// nothing is unsaved. A failure is tried again at each interval, and failed is called only for the first in a row.
func StartAutosave(folder string, every time.Duration, latest func() (p *Project, path string, revision uint64),
	failed func(error)) *Autosave {
	a := &Autosave{
		folder: folder, latest: latest, failed: failed, wake: make(chan struct{}, 1),
		stop: make(chan struct{}), stopped: make(chan struct{}),
	}
	go func() {
		defer close(a.stopped)
		defer crash.Guard()
		ticker := time.NewTicker(every)
		defer ticker.Stop()
		for {
			select {
			case <-a.stop:
				return
			case <-ticker.C:
			case <-a.wake:
			}
			a.update()
		}
	}()
	return a
}

// Refresh starts an update at once, and does not wait for it. Call it after a save, so that the older copy is never
// offered. Recovered orphans are discarded only when latest's answer is safe on the disk, so that a second crash loses
// nothing.
func (a *Autosave) Refresh(recovered ...Orphan) {
	a.mutex.Lock()
	a.replaced = append(a.replaced, recovered...)
	a.mutex.Unlock()
	select {
	case a.wake <- struct{}{}:
	default:
	}
}

// Close ends the autosave. With keep it writes once more, and leaves the copy to be recovered; without, it removes it.
func (a *Autosave) Close(keep bool) {
	a.closing.Do(func() {
		close(a.stop)
		<-a.stopped
		a.unwanted.Store(!keep)
		a.update()
		a.writing.Lock()
		defer a.writing.Unlock()
		if a.lease != nil {
			a.lease.release()
			a.lease = nil
		}
	})
}

// Flush brings the copy up to date, and returns its file, or "" if nothing is unsaved. It needs no other goroutine.
func (a *Autosave) Flush() (file string, err error) {
	a.writing.Lock()
	defer a.writing.Unlock()
	p, path, revision := a.latest()
	if a.unwanted.Load() {
		p = nil
	}
	if err = a.write(p, path, revision); err != nil || p == nil {
		return "", err
	}
	return a.lease.copyPath(), nil
}

func (a *Autosave) update() {
	a.mutex.Lock()
	replaced := a.replaced
	a.mutex.Unlock()

	_, err := a.Flush()
	if err != nil && !a.failing {
		a.failed(fmt.Errorf("autosave has failed, so save your work: %w", err))
	}
	a.failing = err != nil
	if a.failing {
		return
	}
	for _, orphan := range replaced {
		_ = orphan.Discard() // at worst it is offered again
	}
	a.mutex.Lock()
	a.replaced = a.replaced[len(replaced):]
	a.mutex.Unlock()
}

func (a *Autosave) write(p *Project, path string, revision uint64) (err error) {
	if a.lease != nil && !a.lease.isHeld() { // its folder was deleted
		a.lease.release()
		a.lease = nil
	}
	switch {
	case p == nil && a.lease == nil:
		return nil
	case p == nil:
		return a.lease.removeCopy()
	case a.lease == nil:
		if a.lease, err = newLease(a.folder); err != nil {
			return err
		}
	}
	if _, err := os.Stat(a.lease.copyPath()); err == nil && revision == a.revision && path == a.path {
		return nil
	}
	archive, err := buildArchive(p)
	if err != nil {
		return err
	}
	// The name goes in the same file as the work, or a kill could pair one project's work with another's name.
	name, err := packBytes([]byte(path))
	if err != nil {
		return err
	}
	archive.put(ownPathName, name)
	if err = atomicfile.Write(a.lease.copyPath(), archive.write); err == nil {
		a.revision = revision
		a.path = path
	}
	return err
}
