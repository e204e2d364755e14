package atomicfile

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/gofrs/flock"
)

// Set is files that appear together or not at all, each as by Write. No system renames several files at once, so a kill
// or a loss of power in the midst of Commit's renames leaves some old and some new.
type Set struct {
	ctx    context.Context
	staged []staged
	named  map[string]string // the path that leads to each target
	made   []string          // the folders that are new
}

type staged struct {
	target
	name         string // as it was given
	fresh, aside string // temporary names; fresh is "" for a file that is removed, and aside is "" until a file has been set aside
}

// NewSet returns one that gives up when ctx ends, unless the renames have begun. It must be discarded.
func NewSet(ctx context.Context) *Set { return &Set{ctx: ctx, named: map[string]string{}} }

// Add writes a file under a temporary name.
func (s *Set) Add(path string, fill func(w io.Writer) error) error {
	t, err := s.find(path)
	if err == nil {
		err = s.write(path, t, fill)
	}
	return Explain(path, err)
}

// Move is Add for a finished file, which it may take away. It copies only from one disk to another.
func (s *Set) Move(path, from string) error {
	t, err := s.find(path)
	if err == nil {
		err = s.move(path, t, from)
	}
	return Explain(path, err)
}

// Remove has a file go when the others take their names, and stay if they do not.
func (s *Set) Remove(path string) {
	// It goes first, as on a disk that ignores case it may have the name of a new file.
	s.staged = slices.Insert(s.staged, 0, staged{target: target{path: path}, name: path})
}

// AddFolder makes a folder for some of the files, unless it exists. A new one does not stay without them.
func (s *Set) AddFolder(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil
	}
	if err := os.Mkdir(path, 0o777); err != nil {
		return Explain(path, err)
	}
	s.made = append(s.made, path)
	return nil
}

func (s *Set) find(path string) (target, error) {
	t, err := find(path)
	if err = cmp.Or(s.ctx.Err(), err); err != nil || t.isStream {
		return t, err
	}
	folder, err := filepath.EvalSymlinks(folderOf(t.path))
	if err == nil {
		folder, err = filepath.Abs(folder)
	}
	full := filepath.Join(folder, filepath.Base(t.path))
	if other, taken := s.named[full]; taken {
		return t, fmt.Errorf("it is the same file as %s, which is written too; remove the link or choose another name", shown(other))
	}
	s.named[full] = path
	return t, err
}

func (s *Set) write(path string, t target, fill func(w io.Writer) error) error {
	if t.isStream {
		return t.pour(s.ctx, fill)
	}
	file, err := t.begin()
	if err != nil {
		return err
	}
	s.staged = append(s.staged, staged{target: t, name: path, fresh: file.Name()})
	buffer := bufio.NewWriterSize(file, 1<<16)
	if err := cmp.Or(fill(Stoppable(s.ctx, buffer)), buffer.Flush()); err != nil {
		return cmp.Or(err, file.Close())
	}
	return cmp.Or(file.Sync(), file.Close())
}

func (s *Set) move(path string, t target, from string) error {
	fresh := temporaryBeside(t.path)
	if t.isStream || os.Rename(from, fresh) != nil {
		return s.write(path, t, func(w io.Writer) error {
			file, err := os.Open(from)
			if err != nil {
				return err
			}
			_, err = io.Copy(w, file)
			return cmp.Or(err, file.Close())
		})
	}
	s.staged = append(s.staged, staged{target: t, name: path, fresh: fresh})
	file, err := os.OpenFile(fresh, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	t.passOn(file)
	touch(fresh)
	return cmp.Or(file.Sync(), file.Close())
}

// Commit gives the files their names. If one cannot have its name, the old files come back.
func (s *Set) Commit() error {
	if len(s.staged) > 1 {
		defer s.takeTurn()()
	}
	if err := s.ctx.Err(); err != nil {
		return err
	}
	for i := range len(s.staged) - 1 { // nothing can fail after the last
		if s.staged[i].fresh != "" {
			s.staged[i].link()
		}
	}
	var folders []string
	for i := range s.staged {
		f := &s.staged[i]
		if err := f.replace(i+1 < len(s.staged) || f.fresh == ""); err != nil {
			return s.undo(i, Explain(f.name, err))
		}
		folders = append(folders, folderOf(f.path))
	}
	for _, folder := range slices.Compact(folders) {
		SyncFolder(folder)
	}
	return nil
}

var committing sync.Mutex

// takeTurn keeps the renames of two sets apart, so that the later one wins whole. Against other processes it locks the folder,
// which Windows and some network disks cannot do. A lock that stays is some other program's, and is passed over.
func (s *Set) takeTurn() (end func()) {
	committing.Lock()
	lock := flock.New(folderOf(s.staged[len(s.staged)-1].path), flock.SetFlag(os.O_RDONLY))
	retry(s.ctx, func() bool {
		locked, err := lock.TryLock()
		return locked || err != nil
	})
	return func() {
		_ = lock.Unlock()
		committing.Unlock()
	}
}

// link keeps the old file under a second name, where the file system can. Its own name is then never empty.
func (f *staged) link() {
	if old := asideBeside(f.path); os.Link(f.path, old) == nil {
		f.aside = old
	}
}

func (f *staged) replace(keepOld bool) error {
	if keepOld && f.aside == "" {
		if info, err := os.Lstat(f.path); err == nil && !info.IsDir() {
			old := asideBeside(f.path)
			if err := Rename(f.path, old); err != nil {
				return err
			}
			f.aside = old
		}
	}
	if f.fresh == "" {
		return nil
	}
	return Rename(f.fresh, f.path)
}

// undo puts back the old files up to the one that has failed, and adds any that it cannot to the failure.
func (s *Set) undo(failed int, failure error) error {
	for i := failed; i >= 0; i-- {
		f := &s.staged[i]
		_, gone := os.Lstat(f.path)
		switch {
		case i == failed && (gone == nil || f.aside == ""):
		case f.aside == "" && f.fresh == "":
		case f.aside == "":
			remove(f.path)
		case Rename(f.aside, f.path) != nil:
			failure = fmt.Errorf("%w; the old %s could not be put back, and is %s", failure, shown(f.name), shown(f.aside))
			f.aside = "" // it is the only copy now, so Discard must leave it
		}
	}
	return failure
}

// Discard removes the temporary files. It is needed after Commit too.
func (s *Set) Discard() {
	for _, f := range s.staged {
		for _, path := range []string{f.fresh, f.aside} {
			if path != "" {
				remove(path)
			}
		}
	}
	for _, folder := range s.made {
		_ = os.Remove(folder) // it stays if it has files
	}
	s.staged = nil
	s.made = nil
}
