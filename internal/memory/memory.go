// Package memory tells how much memory is free, on the machine and within the limits of the process.
package memory

import (
	"fmt"
	"math"
	"runtime"
)

// FormatBytes formats a number of bytes, as in "900 MiB" or "4.0 GiB".
func FormatBytes(bytes int64) string {
	if bytes < 1<<30 {
		return fmt.Sprintf("%.0f MiB", float64(bytes)/(1<<20))
	}
	return fmt.Sprintf("%.1f GiB", float64(bytes)/(1<<30))
}

// Check refuses a grid that would take more than is available, at that many bytes for each cell.
func Check(width, height, cellBytes int64) error {
	return CheckBytes(width, height, width*height*cellBytes)
}

// CheckBytes is Check for that many bytes in all.
func CheckBytes(width, height, need int64) error {
	available, _ := Fits(need)
	return check(width, height, need, available)
}

// Fits reports whether that many bytes can be allocated. If not, it returns those that can.
func Fits(need int64) (available int64, fits bool) {
	const slight = 8 << 20 // not worth asking the system about
	if need <= slight {
		return 0, true
	}
	available = Available()
	if available > 0 && need > available {
		runtime.GC() // garbage counts as used until then
		available = Available()
	}
	return available, available == 0 || need <= available
}

func check(width, height, need, available int64) error {
	if available > 0 && need > available {
		const margin = 0.95 // not all of the need grows with the cells
		side := margin * float64(max(width, height)) * math.Sqrt(float64(available)/float64(need))
		return fmt.Errorf("%dx%d cells need about %s of memory, and %s is available; use a smaller map, of about %.0f cells a side, or %s",
			width, height, FormatBytes(need), FormatBytes(available), side, Remedy())
	}
	return nil
}

// Remedy says how to make more memory available.
func Remedy() string {
	r := measure()
	h := readGoHeap()
	switch available := r.available(h); {
	case available == 0 || available != r.withinLimits(h):
		return "close other programs"
	case available == r.container+h.free:
		return "raise the memory limit of the container or service"
	}
	return "raise the limit of ulimit -v or -d"
}
