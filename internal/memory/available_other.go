//go:build !linux && !windows

package memory

// measure knows nothing here.
func measure() room { return room{} }
