//go:build !linux && !darwin && !windows

package atomicfile

// FreeBytes is not known here.
func FreeBytes(string) (bytes int64, known bool) { return 0, false }
