package light

import (
	"context"
	"math"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/portable"
)

// sunRadius is in degrees. It is many times the true one, as under thin cloud, so that penumbrae show on a whole map.
const sunRadius = 2.5

// Sun is the direction of the light, scaled so that it can be used with slopes that are not exaggerated.
type Sun struct{ X, Y, Z, stretch float32 }

// NewSun takes a unit vector: east, south and up.
func NewSun(x, y, z, exaggeration float64) Sun {
	return Sun{float32(x * exaggeration), float32(y * exaggeration), float32(z), float32(exaggeration * exaggeration)}
}

// Facing is the cosine of the angle between the sun and the normal of a slope.
func (s Sun) Facing(east, south float32) float32 {
	return (s.Z - east*s.X - south*s.Y) / portable.Sqrt(1+(east*east+south*south)*s.stretch)
}

// shadowTop is the heights of a shadow over a cell, in metres. The penumbra lies between outer and core.
type shadowTop struct {
	outer float32 // below it, the sun's lower edge is hidden
	inner float32 // below it, the upper edge is too. It goes on under the ground, to give the penumbra's depth
	core  float32 // like inner, but raised by any ridge that stands in the penumbra
}

// CastShadows sets how much of the sun each cell sees, out of 255. sunX and sunY point towards the sun, east and south,
// and its height is in degrees. It sweeps away from the sun, a line at a time, and carries the shadow's top along.
func CastShadows(ctx context.Context, sunny []uint8, ground grid.Map, sunX, sunY, sunHeight, exaggeration float64) {
	lines, length := ground.Height, ground.Width
	lineStep, cellStep := ground.Width, 1
	ahead, aside := sunY, sunX
	if math.Abs(sunX) > math.Abs(sunY) {
		lines, length = length, lines
		lineStep, cellStep = cellStep, lineStep
		ahead, aside = aside, ahead
	}
	first := 0
	if ahead > 0 {
		first = (lines - 1) * lineStep
		lineStep = -lineStep
	}
	// sink is the metres that a ray falls from one line to the next.
	sink := func(degrees float64) float32 {
		return float32(ground.CellSize / exaggeration * math.Tan(min(degrees, 89.9)*math.Pi/180) / math.Abs(ahead))
	}
	radius := min(sunRadius, sunHeight/4)
	outerSink, innerSink := sink(sunHeight-radius), sink(sunHeight+radius)
	slant := float32(math.Abs(aside / ahead))
	side := int(math.Copysign(1, aside))

	// Both lines have a cell beyond each end.
	const nothing = -1e30
	above := slices.Repeat([]shadowTop{{nothing, nothing, nothing}}, length+2)
	tops := make([]shadowTop, length+2)
	// Lines are copied in batches, as one that runs down a column would miss the cache at every cell.
	const batch = 16
	heights, shares := make([][batch]float32, length), make([][batch]uint8, length)
	for line := 0; line < lines && ctx.Err() == nil; line += batch {
		count := min(batch, lines-line)
		corner := first + line*lineStep
		for i := range heights {
			for n := range count {
				heights[i][n] = ground.Values[corner+i*cellStep+n*lineStep]
			}
		}
		for n := range count {
			for i := range heights {
				a, b := above[i+1], above[i+1+side]
				top := shadowTop{
					a.outer + (b.outer-a.outer)*slant - outerSink,
					a.inner + (b.inner-a.inner)*slant - innerSink,
					a.core + (b.core-a.core)*slant - innerSink,
				}
				switch height := heights[i][n]; {
				case height >= top.outer:
					shares[i][n] = 255
					tops[i+1] = shadowTop{height, height, height}
				case height > top.core:
					share := min((height-top.inner)/(top.outer-top.inner), (height-top.core)/(innerSink-outerSink))
					shares[i][n] = uint8(255 * portable.Ease(share))
					tops[i+1] = shadowTop{top.outer, top.inner, height}
				default:
					shares[i][n] = 0
					tops[i+1] = shadowTop{top.outer, top.core, top.core}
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
