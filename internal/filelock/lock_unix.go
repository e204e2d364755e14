//go:build unix

package filelock

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// Try does not wait. It excludes other opens of the file in this process too.
func Try(file *os.File) error {
	err := unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) {
		return ErrHeld
	}
	return err
}

// Release is needed before closing, as a child that is being started shares the file for a moment.
func Release(file *os.File) error { return unix.Flock(int(file.Fd()), unix.LOCK_UN) }
