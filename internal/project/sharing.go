package project

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// ErrChanged is in the error for a file that another program has written since it was opened.
var ErrChanged = errors.New("has been changed by another window or program since this one opened or saved it")

// Sighting is a project's file as it was last read or written. The zero value is of no file.
type Sighting struct {
	path string
	time time.Time
	// later is set if time is only known to be no earlier than the file's.
	later bool
}

// Sight notes the state of a file.
func Sight(path string) Sighting {
	info, err := os.Stat(path)
	if err != nil {
		return Sighting{}
	}
	return Sighting{path: path, time: info.ModTime()}
}

// Sighting is of the orphan's project, as far as its copy tells.
func (o Orphan) Sighting() Sighting { return Sighting{o.Path, o.Time, true} }

// Holds reports whether the file is as it was sighted. The zero value always holds.
func (s Sighting) Holds() bool {
	now, err := os.Stat(s.path)
	return s.path == "" || err == nil && s.matches(now)
}

func (s Sighting) matches(now fs.FileInfo) bool {
	return now.ModTime().Equal(s.time) || s.later && now.ModTime().Before(s.time)
}

// Check refuses a save to path that would replace what someone else has put into the sighted file.
func (s Sighting) Check(path string) error {
	seen, seenErr := os.Stat(s.path)
	now, err := os.Stat(path)
	same := seenErr == nil && err == nil && os.SameFile(seen, now)
	if !same || s.matches(now) {
		return nil
	}
	return fmt.Errorf("%s %w; save under another name to keep both", filepath.Base(path), ErrChanged)
}

// Announce tells this user's other editors that a project is open, until leave is called or the process ends.
// It reports whether one of them has it open too. It is only a courtesy, so it does nothing where it cannot write.
func Announce(recovery, path string) (shared bool, leave func()) {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	folder := filepath.Join(recovery, fmt.Sprintf("open-%.8x", sha256.Sum256([]byte(path))))
	others, _ := os.ReadDir(folder)
	for _, other := range others {
		c, err := takeClaim(filepath.Join(folder, other.Name()))
		if err == nil {
			c.release() // its editor was killed
		}
		shared = shared || errors.Is(err, errHeld)
	}
	own, err := newClaim(folder)
	if err != nil {
		return shared, func() {}
	}
	return shared, func() {
		own.release()
		_ = os.Remove(folder) // unless another has it
	}
}
