package atomicfile

import (
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/windows"
)

var (
	diskFull = []syscall.Errno{syscall.ENOSPC, windows.ERROR_DISK_FULL, windows.ERROR_HANDLE_DISK_FULL,
		windows.ERROR_DISK_QUOTA_EXCEEDED}
	inUse = []syscall.Errno{windows.ERROR_SHARING_VIOLATION, windows.ERROR_LOCK_VIOLATION,
		windows.ERROR_USER_MAPPED_FILE}
	badName = []syscall.Errno{syscall.EINVAL, windows.ERROR_INVALID_NAME}
	// heldOpen is how a rename or a removal fails while another program has the file open.
	heldOpen = []syscall.Errno{windows.ERROR_ACCESS_DENIED, windows.ERROR_SHARING_VIOLATION}
)

// mayWrite is always true, as here the rename itself checks the file's access list.
func mayWrite(string) bool { return true }

// copyOwner does nothing, as here a new file inherits its folder's access list.
func copyOwner(*os.File, fs.FileInfo) {}

// FreeBytes is the bytes that the user may yet write to a folder's disk.
func FreeBytes(folder string) (bytes int64, known bool) {
	var free uint64
	name, err := windows.UTF16PtrFromString(folder)
	known = err == nil && windows.GetDiskFreeSpaceEx(name, &free, nil, nil) == nil
	return int64(free), known
}
