package droplets

import (
	"math/bits"

	"github.com/gully/gully/internal/simd"
)

// The cells in a row of a stamp, as vectors press it.
const narrowStamp, wideStamp = 8, 16

// stamp is a block of weights, of which a multiple is added to the heights. Vectors go on to the end of a narrow or a
// wide stamp, where the weights must be 0, and rewrite those heights unchanged.
type stamp struct {
	weights       []int32
	weightStride  int
	columns, rows int
	stride        int // of the heights
}

// press adds the stamp once for each bit of a set, times that factor, with its north-west corner an offset from that
// cell.
func (s *stamp) press(heights []int32, offset int, cells, factors []int32, set uint64) {
	switch {
	case set == 0:
	case simd.On():
		pressVector(s, heights, offset, &cells[0], &factors[0], set)
	default:
		s.pressPlainly(heights, offset, cells, factors, set)
	}
}

func (s *stamp) pressAt(heights []int32, corner int, factor int32) {
	s.press(heights, corner, []int32{0}, []int32{factor}, 1)
}

func (s *stamp) pressPlainly(heights []int32, offset int, cells, factors []int32, set uint64) {
	for ; set != 0; set &= set - 1 {
		n := bits.TrailingZeros64(set)
		corner, factor := offset+int(cells[n]), factors[n]
		for j := range s.rows {
			row := heights[corner+j*s.stride:][:s.columns]
			for i, weight := range s.weights[j*s.weightStride:][:s.columns] {
				row[i] += factor * weight
			}
		}
	}
}
