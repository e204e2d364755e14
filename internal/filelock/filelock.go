// Package filelock has locks that the system drops when their process ends, however it ends.
package filelock

import "errors"

// ErrHeld says that another has the lock.
var ErrHeld = errors.New("another Gully is using it")
