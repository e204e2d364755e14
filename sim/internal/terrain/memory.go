package terrain

import "sync/atomic"

// NewArray returns that many zeroed cells, for an array that will all be used.
func NewArray[T int32 | float32](cells int) []T {
	layer := make([]T, cells)
	preferHugePages(Words(layer))
	return layer
}

// prepareToAdd writes to each page of some arrays, and changes nothing. A new page that is first read and then written
// costs two faults, and the second stops every thread.
func (t *Terrain) prepareToAdd(arrays ...[]float32) {
	const pageWords = 1024
	if t.Device != nil {
		return
	}
	t.Pool.Rows(t.Len()/pageWords, pageWords, func(_, from, to int) {
		for _, array := range arrays {
			for page := from; page < to; page++ {
				atomic.AddInt32(&Words(array)[page*pageWords], 0)
			}
		}
	})
}
