package bench

import (
	"time"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/memory"
	"github.com/gully/gully/internal/pool"
)

// copyWords is 128 MB, which with its copy is beyond most caches.
const copyWords = 1 << 25

// fastest is the bytes a second that are read and written in the best of a few tries, each of that many copies.
func fastest(copies int, try func()) (rate float64) {
	const tries = 5 // the first also pays for the memory's pages
	for range tries {
		start := time.Now()
		try()
		rate = max(rate, float64(copies)*2*4*copyWords/max(time.Since(start), time.Microsecond).Seconds())
	}
	return rate
}

// hostBandwidth is 0 if there is no memory for the copies.
func hostBandwidth(threads int) float64 {
	if _, fits := memory.Fits(2 * 4 * copyWords); !fits {
		return 0
	}
	workers := pool.New(threads)
	defer workers.Close()
	a, b := make([]int32, copyWords), make([]int32, copyWords)
	// Untouched memory is one page of zeros, which would be read from the cache.
	workers.Rows(copyWords, 1, func(_, from, to int) { clear(a[from:to]) })
	return fastest(1, func() { workers.Rows(copyWords, 1, func(_, from, to int) { copy(b[from:to], a[from:to]) }) })
}

// deviceBandwidth is 0 if the device cannot make the copies.
func deviceBandwidth(choice string) float64 {
	device, err := gpu.OpenChosen(choice)
	if err != nil {
		return 0
	}
	defer device.Close()
	copies := 16 // one is over too soon to be timed
	if gpu.IsSoftware(device.Name()) {
		copies = 1
	}
	a, b := device.NewBuffer(copyWords), device.NewBuffer(copyWords)
	rate := fastest(copies, func() {
		for range copies {
			device.Copy(b, a, copyWords)
			a, b = b, a
		}
		device.Finish()
	})
	if device.Err() != nil {
		return 0
	}
	return rate
}
