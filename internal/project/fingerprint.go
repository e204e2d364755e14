package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// ErrChanged is in the error for a file that another program has written since it was opened.
var ErrChanged = errors.New("has been changed by another window or program since this one opened or saved it")

// Fingerprint tells whether a project's file has changed since it was last read or written.
// The zero value stands for no file.
type Fingerprint struct {
	path         string
	time         time.Time
	isUpperBound bool // whether the file's own time may be earlier
}

func FingerprintOf(path string) Fingerprint {
	info, err := os.Stat(path)
	if err != nil {
		return Fingerprint{}
	}
	return Fingerprint{path: path, time: info.ModTime()}
}

// Fingerprint is that of the orphan's project, of which only the time of the autosave is known.
func (o Orphan) Fingerprint() Fingerprint { return Fingerprint{o.Path, o.Time, true} }

// IsCurrent reports whether the file is unchanged. That is always so for the zero value.
func (f Fingerprint) IsCurrent() bool {
	now, err := os.Stat(f.path)
	return f.path == "" || err == nil && f.matches(now)
}

func (f Fingerprint) matches(now fs.FileInfo) bool {
	return now.ModTime().Equal(f.time) || f.isUpperBound && now.ModTime().Before(f.time)
}

// Check refuses a save to path that would replace what someone else has put into the fingerprinted file.
func (f Fingerprint) Check(path string) error {
	seen, seenErr := os.Stat(f.path)
	now, err := os.Stat(path)
	same := seenErr == nil && err == nil && os.SameFile(seen, now)
	if !same || f.matches(now) {
		return nil
	}
	return fmt.Errorf("%s %w; save under another name to keep both", filepath.Base(path), ErrChanged)
}
