package atomicfile

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/gofrs/flock"
)

// Abandoned is how long a temporary file must have been idle before it can be taken for that of a killed program.
const Abandoned = time.Hour

const scratchLock = "lock"

var temporaryName = regexp.MustCompile(`^\.gully-[0-9a-f]{16}\.tmp$`)

func temporaryBeside(path string) string { return hiddenBeside(path, "tmp") }

// backupBeside names an old file while it is being replaced. Sweep leaves it, as after a kill it is the only copy.
func backupBeside(path string) string { return hiddenBeside(path, "old") }

func hiddenBeside(path, extension string) string {
	folder, _ := filepath.Split(path)
	return fmt.Sprintf("%s.gully-%016x.%s", folder, rand.Uint64(), extension)
}

// touch renews a file's time, so that Sweep does not take it for abandoned.
func touch(path string) { _ = os.Chtimes(path, time.Time{}, time.Now()) }

// Sweep removes what killed programs have left in a folder: any Scratch, and files that have been idle for that long.
// What it cannot remove, it leaves.
func Sweep(folder string, idle time.Duration) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if !temporaryName.MatchString(entry.Name()) {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		switch info, err := entry.Info(); {
		case err != nil:
		case !info.IsDir() && (idle == 0 || time.Since(info.ModTime()) > idle):
			_ = os.Remove(path)
		case info.IsDir() && isOrphan(path):
			_ = os.RemoveAll(path)
		}
	}
}

// Scratch is a hidden folder for work that may take hours. Its lock tells Sweep that the work goes on.
type Scratch struct {
	Folder string
	lock   *flock.Flock
}

// NewScratch makes one within a folder, so that its files can be moved there at no cost.
func NewScratch(within string) (*Scratch, error) {
	folder := temporaryBeside(filepath.Join(within, scratchLock))
	if err := os.Mkdir(folder, 0o700); err != nil {
		return nil, err
	}
	// Sweep leaves a folder whose lock file is empty, as it is until it is held, and for good on a disk without locks.
	lock := flock.New(filepath.Join(folder, scratchLock), flock.SetFlag(os.O_RDWR|os.O_CREATE))
	if locked, _ := lock.TryLock(); locked {
		_ = os.Truncate(lock.Path(), 1) // Windows would refuse a write to the locked byte
	}
	return &Scratch{folder, lock}, nil
}

// Remove takes the folder away with all that is in it, or else leaves that to Sweep.
func (s *Scratch) Remove() {
	_ = s.lock.Unlock()
	_ = os.RemoveAll(s.Folder)
}

func isOrphan(scratch string) bool {
	path := filepath.Join(scratch, scratchLock)
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	lock := flock.New(path, flock.SetFlag(os.O_RDWR))
	locked, _ := lock.TryLock()
	_ = lock.Unlock()
	return locked
}
