package gpu

import (
	"fmt"
	"runtime"

	"github.com/gully/gully/internal/memory"
)

// Drivers crash when they run out of address space under ulimit -v or -d, so they need this many bytes to be left.
const (
	driverBytes  = 300 << 20 // to load Mesa with LLVM
	coreBytes    = 4 << 20   // for the two threads that it starts on each core
	contextBytes = 80 << 20  // for a context, and to compile its shaders
)

// IsAffordable reports whether there is address space to spare for drivers that may go unused. They never unload.
func IsAffordable() bool {
	const plenty = 4 << 30
	left := memory.Addresses()
	return left == 0 || left >= plenty
}

// CheckAddresses reports a limit that leaves no room to load a driver, and that many bytes more.
func CheckAddresses(more int64) error {
	const mostCores = 32
	return checkAddresses(driverBytes + coreBytes*int64(min(runtime.NumCPU(), mostCores)) + more)
}

func checkAddresses(need int64) error {
	if left := memory.Addresses(); left > 0 && left < need {
		return fmt.Errorf("OpenGL needs about %s of memory, and %s is available; raise the limit of ulimit -v or -d",
			memory.FormatBytes(need), memory.FormatBytes(left))
	}
	return nil
}
