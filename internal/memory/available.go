package memory

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/gully/gully/internal/crash"
)

// headroom is the bytes that the process can still take under each kind of limit.
// 0 means that there is none, or that it is not known.
type headroom struct {
	machine   int64
	container int64 // the tightest of its control groups
	addresses int64 // under ulimit -v and -d
}

// goHeap is the bytes that Go holds from the system.
type goHeap struct {
	used     int64
	free     int64 // which Go uses again before it asks for more
	released int64 // returned to the system, though Go keeps the addresses
}

func readGoHeap() goHeap {
	samples := []metrics.Sample{
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/free:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
	}
	metrics.Read(samples)
	h := goHeap{free: int64(samples[1].Value.Uint64()), released: int64(samples[2].Value.Uint64())}
	h.used = int64(samples[0].Value.Uint64()) - h.free - h.released
	return h
}

// withinLimits is the headroom under the limits that were set on the process, or 0 if there are none.
func (r headroom) withinLimits(h goHeap) (bytes int64) {
	if r.container > 0 {
		bytes = r.container + h.free
	}
	if r.addresses > 0 {
		// Go never gives addresses back, and a large array does not fit in the gaps that smaller ones have left.
		const usableShare = 0.7
		bytes = tighter(bytes, 1+int64(usableShare*float64(r.addresses+h.free+h.released)))
	}
	return bytes
}

func (r headroom) available(h goHeap) int64 {
	if r.machine > 0 {
		r.machine += h.free
	}
	return tighter(r.machine, r.withinLimits(h))
}

// tighter returns the lesser of two limits, where 0 means none.
func tighter(a, b int64) int64 {
	if a == 0 || b == 0 {
		return a + b
	}
	return min(a, b)
}

// Available is the bytes that Go can still allocate, on this machine and within the process's limits.
// It is 0 if that is not known.
func Available() int64 { return measure().available(readGoHeap()) }

// Addresses is the bytes that ulimit -v and -d leave for libraries and drivers, or 0 if neither is set.
func Addresses() int64 { return measure().addresses }

// KeepWithinLimits sets Go's memory limit from those of the process, so that garbage is collected before one is
// reached. It is for a program's main function, and leaves a GOMEMLIMIT in the environment alone.
func KeepWithinLimits() {
	adjust := func() (limited bool) {
		h := readGoHeap()
		remaining := measure().withinLimits(h)
		if remaining > 0 {
			debug.SetMemoryLimit(h.used + remaining*9/10)
		}
		return remaining > 0
	}
	if os.Getenv("GOMEMLIMIT") != "" || !adjust() {
		return
	}
	go func() {
		defer crash.Guard()
		for range time.Tick(time.Second) { // drivers and other programs take their share meanwhile
			adjust()
		}
	}()
}
