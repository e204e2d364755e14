package atomicfile

import (
	"errors"
	"os"
	"slices"
	"syscall"
	"time"
)

// Tests replace these, to act as Windows does.
var (
	systemRename = os.Rename
	// renameTimeout is as long as Go's own tools wait for a virus scanner or an indexer to let go of a file.
	renameTimeout = 2 * time.Second
)

// heldError is a rename that was refused for as long as it was tried.
type heldError struct{ error }

func (e heldError) Unwrap() error { return e.error }

// Rename is os.Rename, but waits briefly for another program that has either file open.
// Only Windows refuses such a rename.
func Rename(from, to string) error {
	err := retryWhileHeld(func() error { return systemRename(from, to) })
	if info, missing := os.Lstat(to); isHeld(err) && (missing != nil || !info.IsDir()) {
		return heldError{err}
	}
	return err
}

// remove is for a file that is no longer needed, and leaves it if it cannot be removed.
func remove(path string) {
	_ = retryWhileHeld(func() error { return os.Remove(path) })
}

func retryWhileHeld(try func() error) error {
	deadline := time.Now().Add(renameTimeout)
	for pause := time.Millisecond; ; pause = min(2*pause, 100*time.Millisecond) {
		if err := try(); !isHeld(err) || time.Now().After(deadline) {
			return err
		}
		time.Sleep(pause)
	}
}

func isHeld(err error) bool {
	errno, isSystem := errors.AsType[syscall.Errno](err)
	return isSystem && slices.Contains(heldOpen, errno)
}
