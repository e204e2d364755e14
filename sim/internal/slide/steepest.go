package slide

import (
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/terrain"
)

// search is for the greatest square of a gradient at any face.
type search struct{ terrain.Ground }

// steepestOf counts each face for no more than a gradient at 45° to it. So a cliff along a fixed border, which nothing
// can wear down, does not count.
func (s *search) steepestOf(faces [2]face) kernel.Max {
	var most [2]float32
	for i, at := range heightSlopes(s.Heights.At, faces) {
		most[i] = portable.Least(at.square, at.drop*at.drop*2)
	}
	return kernel.MaxOfFloat(portable.Greatest(most[0], most[1]))
}

//gully:kernel interleave=2
func steepestBefore(s *search, x, y int) kernel.Max {
	kernel.Prefetch(s.Heights.At, s.Index(x, y+2))
	return s.steepestOf(westAndNorth(s.Index(x, y), -s.Stride, s.Stride))
}

//gully:kernel
func steepestAround(s *search, x, y int) kernel.Max {
	return max(steepestBefore(s, x, y), s.steepestOf(eastAndSouth(s.Index(x, y), -s.Stride, s.Stride)))
}

// steepestIn looks at all the faces of a row, but for those that the row below has too.
func (s *search) steepestIn(y int) kernel.Max {
	if y == s.Rows-1 {
		return steepestAroundRow(s, 0, s.Columns, y)
	}
	return max(steepestBeforeRow(s, 0, s.Columns, y), steepestAround(s, s.Columns-1, y))
}
