package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/gully/gully/internal/atomicfile"
)

const (
	leasePrefix = "editor-"
	lockName    = "lock"
	copyName    = "autosave" + Extension
)

var errHeld = errors.New("another Gully is using it")

// lease is one editor's folder within the recovery folder, held by a lock that the system drops when its process ends.
type lease struct {
	folder string
	lock   *flock.Flock
}

func newLease(recovery string) (l *lease, err error) {
	if err := os.MkdirAll(recovery, 0o700); err != nil {
		return nil, atomicfile.Explain(filepath.Join(recovery, copyName), err)
	}
	// Another editor may clear a new folder away before it is locked.
	for range 10 {
		var folder string
		if folder, err = os.MkdirTemp(recovery, leasePrefix); err != nil {
			break
		}
		if l, err = takeLease(folder); err == nil {
			atomicfile.SyncFolder(recovery)
			return l, nil
		}
		if !errors.Is(err, errHeld) {
			_ = os.Remove(filepath.Join(folder, lockName))
			_ = os.Remove(folder)
		}
	}
	return nil, atomicfile.Explain(recovery, err)
}

// takeLease returns errHeld if the folder's editor is alive.
func takeLease(folder string) (*lease, error) {
	l := &lease{folder, flock.New(filepath.Join(folder, lockName), flock.SetFlag(os.O_RDWR|os.O_CREATE))}
	locked, err := l.lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !locked || !l.isHeld() {
		_ = l.lock.Unlock()
		return nil, errHeld
	}
	return l, nil
}

func (l *lease) copyPath() string { return filepath.Join(l.folder, copyName) }

// isHeld reports whether the locked file is still the one that others would find.
func (l *lease) isHeld() bool {
	held, heldErr := l.lock.Stat()
	named, namedErr := os.Stat(l.lock.Path())
	return heldErr == nil && namedErr == nil && os.SameFile(held, named)
}

func (l *lease) removeCopy() error {
	if err := os.Remove(l.copyPath()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s cannot be removed (%w); delete it yourself", l.copyPath(), errors.Unwrap(err))
	}
	return nil
}

// release clears away what a kill left, and the folder too unless it has a copy.
// What cannot be removed is tried again by the next Orphans.
func (l *lease) release() {
	atomicfile.Sweep(l.folder, 0)
	_, err := os.Lstat(l.copyPath())
	empty := errors.Is(err, fs.ErrNotExist)
	// On Unix the lock file must be removed while it is locked, or the next holder could lose it.
	// Windows refuses to remove an open file, so there it is removed afterwards.
	removed := empty && os.Remove(l.lock.Path()) == nil
	_ = l.lock.Unlock()
	if empty && !removed {
		_ = os.Remove(l.lock.Path())
	}
	if empty {
		_ = os.Remove(l.folder)
	}
}
