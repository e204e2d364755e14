package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	// ownPathName is an entry that only an autosave has. Read ignores it, so a file from elsewhere cannot say where a
	// save goes.
	ownPathName     = "autosave-of.txt"
	maxOwnPathBytes = 1 << 17
)

// Orphan is the unsaved work of an editor that is no longer running.
type Orphan struct {
	File string // for Read
	Path string // the project's own file, or "" if it was never saved
	Time time.Time
}

// Orphans lists those in a recovery folder, newest first. It clears away whatever else their editors left there.
func Orphans(folder string) (orphans []Orphan) {
	entries, _ := os.ReadDir(folder) // without the folder there are none
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), leasePrefix) {
			continue
		}
		l, err := takeLease(filepath.Join(folder, entry.Name()))
		if err != nil {
			continue
		}
		if info, err := os.Stat(l.copyPath()); err == nil {
			orphans = append(orphans, Orphan{l.copyPath(), ownPath(l.copyPath()), info.ModTime()})
		}
		l.release()
	}
	slices.SortStableFunc(orphans, func(a, b Orphan) int { return b.Time.Compare(a.Time) })
	return orphans
}

// ownPath returns the project that an autosave belongs to, or "". Damage is left for Read to report.
func ownPath(file string) string {
	text, err := withFile(file, func(r *reader) ([]byte, error) { return r.text(ownPathName, maxOwnPathBytes) })
	if err != nil || !Is(string(text)) {
		return ""
	}
	return string(text)
}

// Discard deletes the work. It is no error if it has gone already.
func (o Orphan) Discard() error {
	if filepath.Base(o.File) != copyName {
		return fmt.Errorf("%s is no autosave, and is left as it is", o.File)
	}
	l, err := takeLease(filepath.Dir(o.File))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return fmt.Errorf("%s cannot be removed (%w); try again later", o.File, err)
	}
	defer l.release()
	return l.removeCopy()
}
