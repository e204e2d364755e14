package flow

import "unsafe"

// cachedCells is about the largest map whose arrays stay in a core's cache.
const cachedCells = 1 << 15

// Prefetch brings the next batch's items of an array into the cache, as the processor cannot predict them. The array
// may be nil.
func Prefetch[T any](b *Batch, array []T) { prefetch(b, array, 0) }

// PrefetchAround is Prefetch for the cells and their neighbours.
func PrefetchAround[T any](b *Batch, array []T) {
	for row := -1; row <= 1; row++ {
		prefetch(b, array, row*b.stride)
	}
}

func prefetch[T any](b *Batch, array []T, offset int) {
	if len(b.next) > 0 && len(array) > 0 {
		prefetchItems(unsafe.Pointer(&array[0]), &b.next[0], len(b.next), offset, int(unsafe.Sizeof(array[0])))
	}
}

// lookAhead takes the batch at a place to be the next, and fetches its shares.
func (n *Network) lookAhead(b *Batch, place int) {
	const lineWords = 16
	b.next = nil
	if !canPrefetch || len(n.order) <= cachedCells || place < 0 || place+len(b.Cells) > len(n.order) {
		return
	}
	b.next = n.order[place:][:len(b.Cells)]
	lines := [BatchSize/lineWords + 1]int32{0, 1, 2, 3, 4, 5, 6, 7, 8}
	for _, shares := range &n.shares {
		prefetchItems(unsafe.Pointer(&shares[place]), &lines[0], len(b.Cells)/lineWords+1, 0, 4*lineWords)
	}
}
