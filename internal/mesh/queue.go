package mesh

// candidate is the worst cell of a triangle, or of a span of a border. Its error is 0 if there is none.
type candidate struct {
	error float64
	at    point
	id    int32 // of the triangle or the span
}

// queue is a heap with one candidate for each id, and the greatest error on top. Unlike the heap of internal/heap,
// it can replace an entry.
type queue struct {
	heap   []candidate
	places []int32 // of each id in the heap
}

func (q *queue) worst() candidate { return q.heap[0] }

// put replaces the candidate of an id, or adds the first.
func (q *queue) put(c candidate) {
	for len(q.places) <= int(c.id) {
		q.heap = append(q.heap, candidate{id: int32(len(q.places))})
		q.places = append(q.places, int32(len(q.heap)-1))
	}
	i := int(q.places[c.id])
	for ; i > 0 && q.heap[(i-1)/2].error < c.error; i = (i - 1) / 2 {
		q.place(i, q.heap[(i-1)/2])
	}
	for child := 2*i + 1; child < len(q.heap); i, child = child, 2*child+1 {
		if child+1 < len(q.heap) && q.heap[child+1].error > q.heap[child].error {
			child++
		}
		if q.heap[child].error <= c.error {
			break
		}
		q.place(i, q.heap[child])
	}
	q.place(i, c)
}

func (q *queue) place(i int, c candidate) {
	q.heap[i] = c
	q.places[c.id] = int32(i)
}
