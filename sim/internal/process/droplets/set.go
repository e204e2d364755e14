package droplets

import (
	"math/bits"

	"github.com/gully/gully/internal/simd"
)

// dropSet has a bit for each drop of a batch.
type dropSet [batchDrops / 64]uint64

// find makes it the drops, of that many, whose values are not 0.
func (s *dropSet) find(values *column[int32], size int) {
	*s = dropSet{}
	if !simd.On() {
		s.findPlainly(values, size)
		return
	}
	findVector(s, values, size)
	if size%64 != 0 {
		s[size/64] &= 1<<(size%64) - 1
	}
}

func (s *dropSet) findPlainly(values *column[int32], size int) {
	for i, value := range values[:size] {
		s[i/64] |= uint64(uint32(value|-value)>>31) << (i % 64)
	}
}

func (s *dropSet) remove(i int) { s[i/64] &^= 1 << (i % 64) }

// backwards yields the drops from the last to the first.
func (s *dropSet) backwards(yield func(i int) bool) {
	for word := len(s) - 1; word >= 0; word-- {
		for left := s[word]; left != 0; {
			bit := bits.Len64(left) - 1
			left ^= 1 << bit
			if !yield(64*word + bit) {
				return
			}
		}
	}
}
