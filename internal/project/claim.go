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
	claimPrefix = "editor-"
	lockName    = "lock"
	copyName    = "autosave" + Extension
)

var errHeld = errors.New("another Gully is using it")

// claim is one editor's folder within the recovery folder, held by a lock that the system drops when its process ends.
type claim struct {
	folder string
	lock   *flock.Flock
}

func newClaim(recovery string) (c *claim, err error) {
	if err := os.MkdirAll(recovery, 0o700); err != nil {
		return nil, atomicfile.Explain(filepath.Join(recovery, copyName), err)
	}
	// Another editor may clear a new folder away before it is locked.
	for range 10 {
		var folder string
		if folder, err = os.MkdirTemp(recovery, claimPrefix); err != nil {
			break
		}
		if c, err = takeClaim(folder); err == nil {
			atomicfile.SyncFolder(recovery)
			return c, nil
		}
		if !errors.Is(err, errHeld) {
			_, _ = os.Remove(filepath.Join(folder, lockName)), os.Remove(folder)
		}
	}
	return nil, atomicfile.Explain(recovery, err)
}

// takeClaim returns errHeld if the folder's editor is alive.
func takeClaim(folder string) (*claim, error) {
	c := &claim{folder, flock.New(filepath.Join(folder, lockName), flock.SetFlag(os.O_RDWR|os.O_CREATE))}
	locked, err := c.lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !locked || !c.holds() {
		_ = c.lock.Unlock()
		return nil, errHeld
	}
	return c, nil
}

func (c *claim) copy() string { return filepath.Join(c.folder, copyName) }

// holds reports whether the locked file is still the one that others would find.
func (c *claim) holds() bool {
	held, heldErr := c.lock.Stat()
	named, namedErr := os.Stat(c.lock.Path())
	return heldErr == nil && namedErr == nil && os.SameFile(held, named)
}

func (c *claim) removeCopy() error {
	if err := os.Remove(c.copy()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s cannot be removed (%w); delete it yourself", c.copy(), errors.Unwrap(err))
	}
	return nil
}

// release clears away what a kill left, and the folder too unless it has a copy. What cannot be removed waits for the next time.
func (c *claim) release() {
	atomicfile.Sweep(c.folder, 0)
	_, err := os.Lstat(c.copy())
	empty := errors.Is(err, fs.ErrNotExist)
	// Unix must remove the file while it is locked, or the next holder could lose it. Windows cannot until it is closed, and never under a holder.
	removed := empty && os.Remove(c.lock.Path()) == nil
	_ = c.lock.Unlock()
	if empty && !removed {
		_ = os.Remove(c.lock.Path())
	}
	if empty {
		_ = os.Remove(c.folder)
	}
}
