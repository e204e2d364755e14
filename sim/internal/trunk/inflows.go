package trunk

import "math/bits"

// inflows holds an area for each of the few cells where a sample falls or a trail ends. They are all added first, and
// then numbered in the order of the map, which is several times as fast as a Go map.
type inflows struct {
	words []inflowWord
	areas []float32
}

// inflowWord stands for 32 cells.
type inflowWord struct {
	added  uint32 // a bit for each
	before uint32 // how many earlier cells were added
}

func newInflows(cells int) inflows { return inflows{words: make([]inflowWord, cells/32+1)} }

func (f *inflows) add(cell int32) { f.words[cell>>5].added |= 1 << (cell & 31) }

func (f *inflows) has(cell int32) bool { return f.words[cell>>5].added&(1<<(cell&31)) != 0 }

// number gives each cell that was added an area of 0.
func (f *inflows) number() {
	var count int
	for i := range f.words {
		f.words[i].before = uint32(count)
		count += bits.OnesCount32(f.words[i].added)
	}
	f.areas = make([]float32, count)
}

// at is for a cell that was added.
func (f *inflows) at(cell int32) *float32 {
	word := f.words[cell>>5]
	return &f.areas[int(word.before)+bits.OnesCount32(word.added&(1<<(cell&31)-1))]
}
