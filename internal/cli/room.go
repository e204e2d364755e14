package cli

import (
	"os"
	"runtime/debug"

	"github.com/gully/gully/internal/memory"
)

// makeRoom refuses a job of that many bytes if it would not fit in memory.
//
// For a large one it has garbage collected at once, where Go would let the heap double first.
// That costs next to nothing, as the heap is a few arrays without pointers.
func makeRoom(width, height int, bytes int64) error {
	const large, garbagePercent = 150 << 20, 5
	if err := memory.CheckBytes(int64(width), int64(height), bytes); err != nil {
		return err
	}
	if bytes > large && os.Getenv("GOGC") == "" {
		debug.SetGCPercent(garbagePercent)
	}
	return nil
}
