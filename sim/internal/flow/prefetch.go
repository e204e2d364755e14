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
		prefetchAVX2(unsafe.Pointer(&array[0]), &b.next[0], len(b.next), offset, int(unsafe.Sizeof(array[0])))
	}
}

// setBatch makes a batch of some places in order. For prefetching, it assumes that the next batch is as long, and lies
// just before or after.
func (n *Network) setBatch(b *Batch, from, to int32, atEdge bool, direction int32) {
	b.Cells = n.order[from:to]
	b.place, b.edge = from, atEdge
	b.next = nil
	next := from + direction*(to-from)
	if n.terrain.AVX2 && len(n.shares) > cachedCells && next >= 0 && int(next+to-from) <= len(n.order) {
		b.next = n.order[next:][:to-from]
		b.stride = n.terrain.Stride
	}
}
