// Package heap is a priority queue for inner loops, where container/heap would put each entry in an interface.
package heap

import "cmp"

// Min is a binary heap with the least key first. Entries with equal keys come out in the order that container/heap
// gives them, and results depend on that.
type Min[K cmp.Ordered, V any] []entry[K, V]

// The value comes first, so that an empty one takes no room.
type entry[K cmp.Ordered, V any] struct {
	value V
	key   K
}

// Push adds an entry.
func (h *Min[K, V]) Push(key K, value V) {
	i := len(*h)
	*h = append(*h, entry[K, V]{})
	entries := *h
	for ; i > 0 && key < entries[(i-1)>>1].key; i = (i - 1) >> 1 {
		entries[i] = entries[(i-1)>>1]
	}
	entries[i] = entry[K, V]{value, key}
}

// Pop takes out the entry with the least key. The heap must not be empty.
func (h *Min[K, V]) Pop() (K, V) {
	entries := *h
	last := len(entries) - 1
	least, moved := entries[0], entries[last]
	// Sinking the gap to the bottom, and raising the last entry from there, leaves the processor few branches to guess.
	i := 0
	for child := 1; child < last; child = 2*i + 1 {
		child += oneIf(entries[child+1].key < entries[child].key) & oneIf(child+1 < last)
		entries[i] = entries[child]
		i = child
	}
	for ; i > 0 && moved.key <= entries[(i-1)>>1].key; i = (i - 1) >> 1 {
		entries[i] = entries[(i-1)>>1]
	}
	entries[i] = moved
	*h = entries[:last]
	return least.key, least.value
}

// oneIf compiles to no branch.
func oneIf(yes bool) int {
	if yes {
		return 1
	}
	return 0
}
