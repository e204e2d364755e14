package heap

import (
	standard "container/heap"
	"testing"

	"pgregory.net/rapid"
)

type reference []entry[int, int]

func (r reference) Len() int           { return len(r) }
func (r reference) Less(a, b int) bool { return r[a].key < r[b].key }
func (r reference) Swap(a, b int)      { r[a], r[b] = r[b], r[a] }
func (r *reference) Push(e any)        { *r = append(*r, e.(entry[int, int])) }

func (r *reference) Pop() any {
	last := (*r)[len(*r)-1]
	*r = (*r)[:len(*r)-1]
	return last
}

func TestEntriesComeOutAsFromContainerHeap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var got Min[int, int]
		var want reference
		pop := func() {
			key, value := got.Pop()
			if e := standard.Pop(&want); e != (entry[int, int]{value, key}) {
				t.Fatalf("got %d with key %d, want %+v", value, key, e)
			}
		}
		// There are few keys, so that most tie.
		for value, key := range rapid.SliceOfN(rapid.IntRange(0, 5), 50, 200).Draw(t, "keys") {
			got.Push(key, value)
			standard.Push(&want, entry[int, int]{value, key})
			if rapid.IntRange(0, 3).Draw(t, "pop") == 3 {
				pop()
			}
		}
		for len(want) > 0 {
			pop()
		}
		if len(got) > 0 {
			t.Fatalf("%d entries are left", len(got))
		}
	})
}
