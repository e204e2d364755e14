package mask

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
)

func TestTilesLimitTheSlopeAsWholeSweepsDo(t *testing.T) {
	const width, height = 330, 200
	random, start := rand.New(rand.NewPCG(1, 2)), slices.Repeat([]float32{1}, width*height)
	for range 6 {
		start[random.IntN(len(start))] = 0
	}
	step := func(cell int) float32 { return float32(1+cell%7) / 500 }
	for _, wrap := range []bool{false, true} {
		b, want := Builder{Map: grid.Map{Width: width, Height: height}, Wrap: wrap}, slices.Clone(start)
		for sweep := range 8 {
			b.sweep(want, step, image.Rect(0, 0, width, height), sweep&1 != 0, sweep&2 != 0)
		}
		for _, threads := range []int{1, 2, 3, 7, 16} {
			got := slices.Clone(start)
			b.Pool = pool.New(threads)
			b.limitSlope(got, step)
			b.Pool.Close()
			if !slices.Equal(got, want) {
				t.Errorf("wrap %t: %d threads differ", wrap, threads)
			}
		}
	}
}
