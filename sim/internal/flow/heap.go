package flow

// Heap orders numbers by a height. An entry has that in its high word. container/heap would put each entry in an interface.
type Heap []uint64

// Push adds a number of 0 or more.
func (h *Heap) Push(height, number int32) {
	entry := uint64(uint32(height)^1<<31)<<32 | uint64(number)
	*h = append(*h, entry)
	h.raise(len(*h)-1, entry)
}

func (h *Heap) raise(i int, entry uint64) {
	entries := *h
	for ; i > 0 && entries[(i-1)>>1] > entry; i = (i - 1) >> 1 {
		entries[i] = entries[(i-1)>>1]
	}
	entries[i] = entry
}

// Pop takes out the lowest entry.
func (h *Heap) Pop() (height, number int32) {
	entries, last, i := *h, len(*h)-1, 0
	least := entries[0]
	for child := 1; child < last; i, child = child, 2*child+1 {
		child += count(entries[child+1] < entries[child]) & count(child+1 < last)
		entries[i] = entries[child]
	}
	h.raise(i, entries[last])
	*h = entries[:last]
	return int32(least>>32) ^ -1<<31, int32(least)
}

// count compiles to no branch.
func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}
