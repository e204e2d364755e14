package project

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Announce tells this user's other editors that a project is open, until leave is called or the process ends.
// It reports whether one of them has it open too. It is only for a warning, so it does nothing where it cannot write.
func Announce(recovery, path string) (shared bool, leave func()) {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	folder := filepath.Join(recovery, fmt.Sprintf("open-%.8x", sha256.Sum256([]byte(path))))
	others, _ := os.ReadDir(folder)
	for _, other := range others {
		l, err := takeLease(filepath.Join(folder, other.Name()))
		if err == nil {
			l.release() // its editor was killed
		}
		shared = shared || errors.Is(err, errHeld)
	}
	own, err := newLease(folder)
	if err != nil {
		return shared, func() {}
	}
	return shared, func() {
		own.release()
		_ = os.Remove(folder) // unless another has it
	}
}
