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
	latest func() (p *Project, path string, stamp uint64)
	failed func(error)

	wake, stop, stopped chan struct{}
	closing             sync.Once
	failing             bool // the background's own
	unwanted            atomic.Bool
	mutex               sync.Mutex
	replaced            []Orphan // under mutex

	writing sync.Mutex // over the rest
	claim   *claim     // nil until there is something to keep
	stamp   uint64     // of the copy
	path    string     // of the copy's project
}

// StartAutosave calls latest at each interval, on a goroutine of its own, and writes the project into folder unless its stamp and path
// are those of the last. path is the project's own file, or "". A nil project removes the copy, as nothing is unsaved.
// A failure is tried again at each interval, and failed hears of it once until a write succeeds.
func StartAutosave(folder string, every time.Duration, latest func() (p *Project, path string, stamp uint64), failed func(error)) *Autosave {
	a := &Autosave{folder: folder, latest: latest, failed: failed, wake: make(chan struct{}, 1), stop: make(chan struct{}), stopped: make(chan struct{})}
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

// Refresh has latest called now, without waiting for it. Call it after a save, so that the older copy is never offered.
// Recovered orphans are discarded only when latest's answer is safe on the disk, so that a second crash loses nothing.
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
		if a.claim != nil {
			a.claim.release()
			a.claim = nil
		}
	})
}

// Flush brings the copy up to date, and returns its file, or "" if nothing is unsaved. It needs no other goroutine.
func (a *Autosave) Flush() (file string, err error) {
	a.writing.Lock()
	defer a.writing.Unlock()
	p, path, stamp := a.latest()
	if a.unwanted.Load() {
		p = nil
	}
	if err = a.keep(p, path, stamp); err != nil || p == nil {
		return "", err
	}
	return a.claim.copy(), nil
}

func (a *Autosave) update() {
	a.mutex.Lock()
	replaced := a.replaced
	a.mutex.Unlock()

	_, err := a.Flush()
	if err != nil && !a.failing {
		a.failed(fmt.Errorf("autosave has failed, so save your work: %w", err))
	}
	if a.failing = err != nil; a.failing {
		return
	}
	for _, orphan := range replaced {
		_ = orphan.Discard() // at worst it is offered again
	}
	a.mutex.Lock()
	a.replaced = a.replaced[len(replaced):]
	a.mutex.Unlock()
}

func (a *Autosave) keep(p *Project, path string, stamp uint64) (err error) {
	if a.claim != nil && !a.claim.holds() { // its folder was deleted
		a.claim.release()
		a.claim = nil
	}
	switch {
	case p == nil && a.claim == nil:
		return nil
	case p == nil:
		return a.claim.removeCopy()
	case a.claim == nil:
		if a.claim, err = newClaim(a.folder); err != nil {
			return err
		}
	}
	if _, err := os.Stat(a.claim.copy()); err == nil && stamp == a.stamp && path == a.path {
		return nil
	}
	archive, err := gather(p)
	if err != nil {
		return err
	}
	// The name goes in the same file as the work, or a kill could pair one project's work with another's name.
	name, err := packBytes([]byte(path))
	if err != nil {
		return err
	}
	archive.put(ownPathName, name)
	if err = atomicfile.Write(a.claim.copy(), archive.write); err == nil {
		a.stamp, a.path = stamp, path
	}
	return err
}
