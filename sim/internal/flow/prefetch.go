package flow

import "unsafe"

// cachedCells is about the largest map whose arrays stay in a core's cache.
const cachedCells = 1 << 15

// Fetch asks the processor for the next batch's items of an array, which lie too scattered for it to foresee. The array may be nil.
func Fetch[T any](b *Batch, array []T) { fetch(b, array, 0) }

// FetchAround is Fetch with the neighbours too.
func FetchAround[T any](b *Batch, array []T) {
	for row := -1; row <= 1; row++ {
		fetch(b, array, row*b.stride)
	}
}

func fetch[T any](b *Batch, array []T, offset int) {
	if len(b.next) > 0 && len(array) > 0 {
		fetchAVX2(unsafe.Pointer(&array[0]), &b.next[0], len(b.next), offset, int(unsafe.Sizeof(array[0])))
	}
}

// load makes a batch of some places in order. The next is taken to be as many, just before or after them.
func (n *Network) load(b *Batch, from, to int32, atEdge bool, direction int32) {
	b.Cells, b.place, b.edge, b.next = n.order[from:to], from, atEdge, nil
	if next := from + direction*(to-from); n.ground.AVX2 && len(n.shares) > cachedCells && next >= 0 && int(next+to-from) <= len(n.order) {
		b.next, b.stride = n.order[next:][:to-from], n.ground.Stride
	}
}
