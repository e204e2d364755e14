package flow

import "slices"

// queue orders cells by height. An entry has the height in its high word, so entries sort as numbers.
type queue struct {
	sorted, spare []uint64
	heap          []uint64 // container/heap would put each entry in an interface
}

func entryOf(height, cell int32) uint64 { return uint64(uint32(height)^1<<31)<<32 | uint64(cell) }
func cellOf(entry uint64) int32         { return int32(entry) }

// sort is a radix sort, which is several times as fast here as slices.Sort.
func (q *queue) sort() {
	const digitBits, digits = 11, 3
	digit := func(entry uint64, place int) uint64 { return entry >> (32 + digitBits*place) & (1<<digitBits - 1) }
	var starts [digits][1 << digitBits]int32
	for _, entry := range q.sorted {
		starts[0][digit(entry, 0)]++
		starts[1][digit(entry, 1)]++
		starts[2][digit(entry, 2)]++
	}
	q.spare = slices.Grow(q.spare[:0], len(q.sorted))[:len(q.sorted)]
	for place := range starts {
		next, sum := &starts[place], int32(0)
		for i, count := range next {
			next[i], sum = sum, sum+count
		}
		for _, entry := range q.sorted {
			d := digit(entry, place)
			q.spare[next[d]] = entry
			next[d]++
		}
		q.sorted, q.spare = q.spare, q.sorted
	}
}

func (q *queue) push(entry uint64) {
	q.heap = append(q.heap, entry)
	q.raise(len(q.heap)-1, entry)
}

func (q *queue) raise(i int, entry uint64) {
	for ; i > 0 && q.heap[(i-1)/2] > entry; i = (i - 1) / 2 {
		q.heap[i] = q.heap[(i-1)/2]
	}
	q.heap[i] = entry
}

func (q *queue) pop() uint64 {
	heap, last, i := q.heap, len(q.heap)-1, 0
	least := heap[0]
	for child := 1; child < last; i, child = child, 2*child+1 {
		if heap[child+1] < heap[child] && child+1 < last {
			child++
		}
		heap[i] = heap[child]
	}
	q.raise(i, heap[last])
	q.heap = heap[:last]
	return least
}
