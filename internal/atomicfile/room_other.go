//go:build !linux && !darwin && !windows

package atomicfile

func FreeBytes(string) (bytes int64, known bool) { return 0, false }
