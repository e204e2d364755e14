package relief

import (
	"context"
	"math"
	"slices"

	"github.com/gully/gully/internal/grid"
)

// sunRadius is in degrees. It is many times the true one, as under thin cloud, so that penumbrae show on a whole map.
const sunRadius = 2.5

// shadowTop is the metres below which the sun's lower edge is hidden, and its upper edge. The penumbra lies between.
// inner goes on below the ground, to measure the penumbra by. core rides over it, for ridges that stand within one.
type shadowTop struct{ outer, inner, core float32 }

// castShadows sets how much of the sun each cell sees, out of 255. It sweeps away from the sun, a line at a time, carrying
// the shadow's top along. run is a cell's width in metres of height.
func castShadows(ctx context.Context, sunny []uint8, ground grid.Map, bearing, raised, run float64) {
	sun := compass(bearing, 0)
	lines, length, lineStep, cellStep, ahead, aside := ground.Height, ground.Width, ground.Width, 1, sun.y, sun.x
	if math.Abs(sun.x) > math.Abs(sun.y) {
		lines, length, lineStep, cellStep, ahead, aside = ground.Width, ground.Height, 1, ground.Width, sun.x, sun.y
	}
	first := 0
	if ahead > 0 {
		first, lineStep = (lines-1)*lineStep, -lineStep
	}
	sink := func(degrees float64) float32 {
		return float32(run * math.Tan(min(degrees, 89.9)*math.Pi/180) / math.Abs(ahead))
	}
	radius := min(sunRadius, raised/4)
	outerSink, innerSink := sink(raised-radius), sink(raised+radius)
	slant, side := float32(math.Abs(aside/ahead)), int(math.Copysign(1, aside))

	const nothing = -1e30
	above, tops := slices.Repeat([]shadowTop{{nothing, nothing, nothing}}, length+2), make([]shadowTop, length+2) // with a cell beyond each end
	// Lines are copied out and back a few at a time, as one that runs down a column would miss the cache at every cell.
	const batch = 16
	heights, shares := make([][batch]float32, length), make([][batch]uint8, length)
	for line := 0; line < lines && ctx.Err() == nil; line += batch {
		count, corner := min(batch, lines-line), first+line*lineStep
		for i := range heights {
			for n := range count {
				heights[i][n] = ground.Values[corner+i*cellStep+n*lineStep]
			}
		}
		for n := range count {
			for i := range heights {
				a, b, height := above[i+1], above[i+1+side], heights[i][n]
				top := shadowTop{a.outer + (b.outer-a.outer)*slant - outerSink, a.inner + (b.inner-a.inner)*slant - innerSink, a.core + (b.core-a.core)*slant - innerSink}
				switch {
				case height >= top.outer:
					shares[i][n], tops[i+1] = 255, shadowTop{height, height, height}
				case height > top.core:
					share := min((height-top.inner)/(top.outer-top.inner), (height-top.core)/(innerSink-outerSink))
					shares[i][n], tops[i+1] = uint8(255*ease(share)), shadowTop{top.outer, top.inner, height}
				default:
					shares[i][n], tops[i+1] = 0, shadowTop{top.outer, top.core, top.core}
				}
			}
			tops[0], tops[length+1] = tops[1], tops[length]
			above, tops = tops, above
		}
		for i := range shares {
			for n, share := range shares[i][:count] {
				sunny[corner+i*cellStep+n*lineStep] = share
			}
		}
	}
}
