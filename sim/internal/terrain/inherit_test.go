package terrain

import (
	"math"
	"testing"

	"github.com/gully/gully/internal/field"
)

func TestAPlaceIsTheWholeProductInThirtyTwoBits(t *testing.T) {
	for _, sizes := range [][2]int{{1, 1}, {16, 17}, {2017, 4033}, {8192, 16385}, {32767, 32767}} {
		ratio := NewRatio(sizes[0], sizes[1])
		for cell := range sizes[1] {
			want := int64(2*cell+1)*int64(ratio)>>PlaceBits - 1<<(PlaceBits-1)
			if got := ratio.Place(cell); int64(got) != want {
				t.Fatalf("%v: cell %d is at %d, not %d", sizes, cell, got, want)
			}
		}
	}
}

// A plane is its own interpolation, so a fine cell must get the plane's height at its centre.
func TestAnInheritedPlaneStaysThatPlane(t *testing.T) {
	const width, height = 67, 23
	for _, coarse := range [][2]int{{34, 12}, {61, 21}, {width, height}, {5, 3}} {
		g := &Terrain{State: State{Grid: *NewGrid(width, height, 1, Open)}}
		g.CoarseGrid = g.coarseGrid(coarse[0], coarse[1])
		for y := -1; y <= coarse[1]; y++ {
			for x := -1; x <= coarse[0]; x++ {
				g.inheritedFlow = append(g.inheritedFlow, float32(3*x+5*y+10))
			}
		}
		centre := func(at, coarse, fine int) float64 { return (float64(at)+0.5)*float64(coarse)/float64(fine) - 0.5 }
		flow, row := g.CoarseFlow(), make([]float32, width)
		for y := range height {
			g.NextLevelRow(field.Flow, y, row)
			for x, got := range row {
				if want := 3*centre(x, coarse[0], width) + 5*centre(y, coarse[1], height) + 10; math.Abs(float64(got)-want) > 2e-4 {
					t.Fatalf("from %v, (%d, %d) has %g, not %g", coarse, x, y, got, want)
				}
				if min(x, y, width-1-x, height-1-y) < fringe {
					got = 0
				}
				if routed := flow.Routed(x+margin, y+margin, false); routed != got {
					t.Fatalf("from %v, (%d, %d) routes %g, not %g", coarse, x, y, routed, got)
				}
			}
		}
	}
}
