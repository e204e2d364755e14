package noise

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/internal/simd"
	"github.com/gully/gully/sim/internal/param"
)

func shaped(shape int) param.Values {
	values := param.Defaults(Params)
	values["shape"] = float64(shape)
	return values
}

func TestEachShapeHasTheSameBitsAtAnyThreadCountAndInPlainGo(t *testing.T) {
	for shape, name := range shapeNames {
		heights := func(threads int) []float32 {
			workers := pool.New(threads)
			defer workers.Close()
			return New(shaped(shape), 5, 9, shape%2 == 1).On(segmentCells+11, 70, -20, 900).Heights(workers)
		}
		var want []float32
		simd.Without(func() { want = heights(1) })
		for _, threads := range []int{1, 2, 3, 7, 16} {
			if !slices.Equal(heights(threads), want) {
				t.Errorf("%s differs on %d threads", name, threads)
			}
		}
	}
}

// What a segment remembers of other rows, near or far, must not show.
func TestRowsInAnyOrderHaveTheBitsOfAFreshGrid(t *testing.T) {
	const columns, rows = 4*segmentCells + 3, 2000
	landscape := New(shaped(island), 5, 1, false)
	grid, got, want := landscape.On(columns, rows, 0, 1), make([]float32, columns), make([]float32, columns)
	for _, row := range []int{0, 1, 2, 40, 1999, 1998, 700} {
		grid.Row(got, row)
		if landscape.On(columns, rows, 0, 1).Row(want, row); !slices.Equal(got, want) {
			t.Errorf("row %d differs", row)
		}
	}
}

// One octave hardly bends from cell to cell on the largest grid, so what bends is rounding, or a step at the seam.
func TestRoundingLeavesNoGrainOnTheLargestGrid(t *testing.T) {
	values := shaped(none)
	values["octaves"] = 1
	for _, wrap := range []bool{false, true} {
		grid, heights := New(values, 5, 1, wrap).On(largestSide, largestSide, 0, 1), make([]float32, largestSide)
		for _, row := range []int{0, 5000, largestSide - 1} {
			grid.Row(heights, row)
			line := heights
			if wrap {
				line = append(line, heights[:2]...)
			}
			var steepest, bend, worst float64
			for x := 2; x < len(line); x++ {
				before, after := float64(line[x-1]-line[x-2]), float64(line[x]-line[x-1])
				steepest = max(steepest, math.Abs(after))
				bend += math.Abs(after-before) / largestSide
				worst = max(worst, math.Abs(after-before))
			}
			if bend > 0.002*steepest || worst > 0.02*steepest {
				t.Errorf("row %d, wrap %t: slopes of up to %g change by %g on average, and by %g at most",
					row, wrap, steepest, bend, worst)
			}
		}
	}
}

func BenchmarkLandscape(b *testing.B) {
	const side = 4033
	for _, shape := range []int{none, mountainRange, island, volcano} {
		for _, wrap := range []bool{false, true} {
			b.Run(fmt.Sprintf("%s,wrap=%t", shapeNames[shape], wrap), func(b *testing.B) {
				grid, heights := New(shaped(shape), 1, 1, wrap).On(side, side, 0, 1), make([]float32, side)
				for row := 0; b.Loop(); row++ {
					grid.Row(heights, row%side)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*side), "ns/cell")
			})
		}
	}
}
