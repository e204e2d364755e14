package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// target is what a name leads to.
type target struct {
	path     string      // after any links, unless it is a stream
	old      fs.FileInfo // nil if there is nothing yet
	isStream bool        // whether it must be written to, and not replaced
}

// findTarget refuses what cannot or must not be written.
func findTarget(path string) (t target, err error) {
	t.path = path
	t.old, err = os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if _, name := filepath.Split(path); name == "" {
			return t, syscall.EISDIR
		}
	case err != nil:
		return t, err
	case t.old.IsDir():
		return t, syscall.EISDIR
	case t.old.Mode()&(fs.ModeNamedPipe|fs.ModeCharDevice) != 0 || t.standardStream() != nil:
		t.isStream = true
		return t, nil
	case t.old.Mode()&(fs.ModeDevice|fs.ModeSocket) != 0:
		return t, errNoFile
	case t.old.Mode()&0o222 == 0 || !mayWrite(path): // a rename would ignore these permissions
		return t, errReadOnly
	}
	t.path, err = Follow(path)
	return t, err
}

// Follow differs from filepath.EvalSymlinks in that the last link may lead to a file that is yet to be made.
func Follow(path string) (string, error) {
	const mostLinks = 255
	for range mostLinks {
		next, err := os.Readlink(path)
		if err != nil {
			return path, nil //nolint:nilerr // it is no link
		}
		if folder, _ := filepath.Split(path); !filepath.IsAbs(next) {
			next = folder + next
		}
		path = next
	}
	return path, syscall.ELOOP
}

// folderOf does not clean the path, as filepath.Dir does: after a link, ".." is not the folder that holds the link.
func folderOf(path string) string {
	folder, _ := filepath.Split(path)
	return folder + "."
}

func (t target) createTemporary() (*os.File, error) {
	mode := fs.FileMode(0o666)
	if t.old != nil {
		mode = 0o600 // until it has the old one's, which may be as private
	}
	file, err := os.OpenFile(temporaryBeside(t.path), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err == nil {
		t.copyPermissions(file)
	}
	return file, err
}

// copyPermissions gives a file the old one's owner and permissions, as far as the user's rights and the file system
// allow.
func (t target) copyPermissions(file *os.File) {
	if t.old != nil {
		_ = file.Chmod(t.old.Mode().Perm())
		copyOwner(file, t.old)
	}
}
