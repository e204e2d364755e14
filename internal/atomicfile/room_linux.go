package atomicfile

import "golang.org/x/sys/unix"

// FreeBytes is the bytes that the user may yet write to a folder's disk. Some network and virtual disks do not say.
func FreeBytes(folder string) (bytes int64, known bool) {
	var disk unix.Statfs_t
	known = unix.Statfs(folder, &disk) == nil && disk.Blocks > 0
	return int64(disk.Bavail * uint64(disk.Frsize)), known
}
