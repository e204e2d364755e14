package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"unicode"
)

var (
	errReadOnly = errors.New("it is read-only; allow writing to it, or choose another name")
	errNoFile   = errors.New("it is a disk or a socket, not a file; choose another name")
)

// explained keeps its cause, so that a failure within a Scratch can be explained again with the name that the user
// knows.
type explained struct {
	text  string
	cause error
}

func (e *explained) Error() string { return e.text }
func (e *explained) Unwrap() error { return e.cause }

// Explain turns a failure to write at path into one line with the cause and the way out, and without any temporary
// name. It passes nil on.
func Explain(path string, err error) error {
	if err == nil {
		return nil
	}
	if earlier, ok := errors.AsType[*explained](err); ok {
		err = earlier.cause
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return &explained{explain(path, err), err}
}

func explain(path string, err error) string {
	name := printable(path)
	errno, isSystem := errors.AsType[syscall.Errno](err)
	info, missing := os.Stat(path)
	switch {
	case !isSystem:
		return fmt.Sprintf("%s: %v", name, err)
	case errors.As(err, new(heldError)):
		return fmt.Sprintf("%s cannot be replaced (%v), most likely as a virus scanner, a game engine or another program has it open; "+
			"close it there and try again, or choose another name", name, errno)
	case errno == syscall.EISDIR || errors.Is(err, fs.ErrExist) && missing == nil && info.IsDir():
		return name + " is a folder; add a file name"
	case errors.Is(err, fs.ErrNotExist) || errno == syscall.ENOTDIR:
		end, _ := Follow(path)
		if info, err := os.Stat(folderOf(end)); err != nil || !info.IsDir() {
			return fmt.Sprintf("%s: there is no folder %s; create it or choose another",
				name, printable(filepath.Dir(end)))
		}
	case slices.Contains(diskFull, errno):
		return name + ": the disk is full; free some space or choose another disk"
	case errno == syscall.EPIPE:
		return name + " is a pipe that nothing reads; start its reader first, or name a file"
	}
	return fmt.Sprintf("%s cannot be written (%v); %s", name, errno, remedyFor(errno))
}

func remedyFor(errno syscall.Errno) string {
	switch {
	case slices.Contains(inUse, errno):
		return "close it in the program that has it open, or choose another name"
	case errors.Is(errno, fs.ErrPermission) || errno == syscall.EROFS:
		return "choose a folder that you may write to"
	case errno == syscall.ENAMETOOLONG:
		return "choose a shorter name"
	case slices.Contains(badName, errno):
		return "choose a name with plainer characters"
	case errno == syscall.ELOOP:
		return "mend the link, or choose another name"
	case errno == syscall.EFBIG:
		return "choose a disk that takes larger files, or a smaller size"
	}
	return "choose another place"
}

// printable quotes a name that would break the line, or steer a terminal.
func printable(path string) string {
	if path == "" || strings.ContainsFunc(path, unicode.IsControl) {
		return strconv.Quote(path)
	}
	return path
}
