package atomicfile

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/gully/gully/internal/filelock"
)

// Abandoned is how long a temporary file must have been idle before it can be taken for that of a killed program.
const Abandoned = time.Hour

const scratchLock = "lock"

var temporaryName = regexp.MustCompile(`^\.gully-[0-9a-f]{16}\.tmp$`)

func temporaryBeside(path string) string { return hiddenBeside(path, "tmp") }

// asideBeside names an old file while it is being replaced. Sweep leaves it, as after a kill it is the only copy.
func asideBeside(path string) string { return hiddenBeside(path, "old") }

func hiddenBeside(path, extension string) string {
	folder, _ := filepath.Split(path)
	return fmt.Sprintf("%s.gully-%016x.%s", folder, rand.Uint64(), extension)
}

// touch keeps Sweep from a file that was made long ago.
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
	lock   *os.File
}

// NewScratch makes one within a folder, so that its files can be moved there at no cost.
func NewScratch(within string) (s *Scratch, err error) {
	s = &Scratch{Folder: temporaryBeside(filepath.Join(within, scratchLock))}
	if err := os.Mkdir(s.Folder, 0o700); err != nil {
		return nil, err
	}
	// The lock's file is empty until it is held, and for good where there are no locks.
	if s.lock, err = os.Create(filepath.Join(s.Folder, scratchLock)); err == nil && filelock.Try(s.lock) == nil {
		_, err = s.lock.WriteString("held")
	}
	if err != nil {
		s.Remove()
		return nil, err
	}
	return s, nil
}

// Remove takes the folder away with all that is in it, or else leaves that to Sweep.
func (s *Scratch) Remove() {
	_, _ = s.lock.Close(), os.RemoveAll(s.Folder)
}

func isOrphan(scratch string) bool {
	path := filepath.Join(scratch, scratchLock)
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	lock, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return false
	}
	defer func() { _ = lock.Close() }()
	return filelock.Try(lock) == nil
}
