package flow

import "github.com/gully/gully/internal/heap"

// Heap is a priority queue of numbers, ordered by height and then by number. Both are packed into one word.
type Heap heap.Min[uint64, struct{}]

// Push adds a number of 0 or more.
func (h *Heap) Push(height, number int32) {
	(*heap.Min[uint64, struct{}])(h).Push(uint64(uint32(height)^1<<31)<<32|uint64(number), struct{}{})
}

// Pop takes out the lowest entry.
func (h *Heap) Pop() (height, number int32) {
	key, _ := (*heap.Min[uint64, struct{}])(h).Pop()
	return int32(key>>32) ^ -1<<31, int32(key)
}
