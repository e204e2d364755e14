package memory

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/gully/gully/internal/crash"
)

// room is the bytes that the process can still take under each kind of limit. 0 means that there is none, or that it is not known.
type room struct {
	machine   int64
	container int64 // the tightest of its control groups
	addresses int64 // under ulimit -v and -d
}

// heap is what Go holds of the system's, in bytes.
type heap struct {
	used     int64
	free     int64 // which Go uses again before it asks for more
	released int64 // given back but for its addresses
}

func readHeap() heap {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/free:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	h := heap{free: int64(samples[1].Value.Uint64()), released: int64(samples[2].Value.Uint64())}
	h.used = int64(samples[0].Value.Uint64()) - h.free - h.released
	return h
}

// withinLimits is the room under the limits that were set on the process, or 0 if there are none.
func (r room) withinLimits(h heap) (bytes int64) {
	if r.container > 0 {
		bytes = r.container + h.free
	}
	if r.addresses > 0 {
		// Go never gives addresses back, and a large array does not fit in the gaps that smaller ones have left.
		const usableShare = 0.7
		bytes = least(bytes, 1+int64(usableShare*float64(r.addresses+h.free+h.released)))
	}
	return bytes
}

func (r room) available(h heap) int64 {
	if r.machine > 0 {
		r.machine += h.free
	}
	return least(r.machine, r.withinLimits(h))
}

// least takes 0 for no limit.
func least(a, b int64) int64 {
	if a == 0 || b == 0 {
		return a + b
	}
	return min(a, b)
}

// Available is the bytes that Go can still allocate, on this machine and within the process's limits. It is 0 if that is not known.
func Available() int64 { return measure().available(readHeap()) }

// Addresses is the bytes that ulimit -v and -d leave for libraries and drivers, or 0 if neither is set.
func Addresses() int64 { return measure().addresses }

// KeepWithinLimits has garbage collected before it can break a limit of the process, which Go does not look at itself.
// It is for a program's main function, and leaves a GOMEMLIMIT in the environment alone.
func KeepWithinLimits() {
	adjust := func() (limited bool) {
		h := readHeap()
		left := measure().withinLimits(h)
		if left > 0 {
			debug.SetMemoryLimit(h.used + left*9/10)
		}
		return left > 0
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
