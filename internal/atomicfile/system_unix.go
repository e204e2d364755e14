//go:build unix

package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

var (
	diskFull = []syscall.Errno{syscall.ENOSPC, syscall.EDQUOT}
	inUse    = []syscall.Errno{syscall.EBUSY, syscall.ETXTBSY}
	badName  = []syscall.Errno{syscall.EINVAL, syscall.EILSEQ}
	heldOpen []syscall.Errno // an open file can be renamed here
)

// mayWrite does not open the file, which would wake a program that watches it.
func mayWrite(path string) bool {
	return !errors.Is(unix.Faccessat(unix.AT_FDCWD, path, unix.W_OK, unix.AT_EACCESS), unix.EACCES)
}

// copyOwner sets the group in a call of its own, as that may succeed where setting the owner fails.
func copyOwner(file *os.File, like fs.FileInfo) {
	if old, ok := like.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(-1, int(old.Gid))
		_ = file.Chown(int(old.Uid), -1)
	}
}
