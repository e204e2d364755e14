//go:build !linux && !windows

package document

// availableMemory is not known here.
func availableMemory() int64 { return 0 }
