package light

import (
	"context"
	"math"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/surface/gridmath"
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
	squared := float32((float32(east*east) + float32(south*south)) * s.stretch)
	return (s.Z - float32(east*s.X) - float32(south*s.Y)) / portable.Sqrt(1+squared)
}

// shadowTops are the heights of a shadow over a line of cells, in metres, with a cell beyond each end. The penumbra
// lies between outer and core.
type shadowTops struct {
	outer []float32 // below it, the sun's lower edge is hidden
	inner []float32 // below it, the upper edge is too. It goes on under the ground, to give the penumbra's depth
	core  []float32 // like inner, but raised by any ridge that stands in the penumbra
}

func newShadowTops(cells int) shadowTops {
	const nothing = -1e30
	line := func() []float32 { return slices.Repeat([]float32{nothing}, cells+2) }
	return shadowTops{line(), line(), line()}
}

// shadowing carries a shadow from one line to the next.
type shadowing struct {
	heights              []float32
	sunny                []uint8
	before, after        shadowTops
	side                 int     // towards which the sun lies along the line: 1 or -1
	slant                float32 // the cells that a ray moves along the line
	outerSink, innerSink float32 // the metres that it falls meanwhile
}

//gully:kernel
func carryShadow(s *shadowing, x int) {
	at, height := x+1, s.heights[x]
	outer := portable.Mix(s.before.outer[at], s.before.outer[at+s.side], s.slant) - s.outerSink
	inner := portable.Mix(s.before.inner[at], s.before.inner[at+s.side], s.slant) - s.innerSink
	core := portable.Mix(s.before.core[at], s.before.core[at+s.side], s.slant) - s.innerSink
	var sunny uint8
	switch {
	case height >= outer:
		sunny = 255
		outer, inner, core = height, height, height
	case height > core:
		share := portable.Least((height-inner)/(outer-inner), (height-core)/(s.innerSink-s.outerSink))
		sunny = uint8(255 * portable.Ease(share))
		core = height
	default:
		inner = core
	}
	s.sunny[x] = sunny
	s.after.outer[at], s.after.inner[at], s.after.core[at] = outer, inner, core
}

// cross takes the shadow over the next line.
func (s *shadowing) cross(sunny []uint8, heights []float32) {
	s.sunny, s.heights = sunny, heights
	carryShadowRow(s, 0, len(heights))
	for _, tops := range [...][]float32{s.after.outer, s.after.inner, s.after.core} {
		tops[0], tops[len(heights)+1] = tops[1], tops[len(heights)]
	}
	s.before, s.after = s.after, s.before
}

// CastShadows sets how much of the sun each cell sees, out of 255. sunX and sunY point towards the sun, east and south,
// and its height is in degrees. It sweeps away from the sun, a line at a time, and carries the shadow's top along.
func CastShadows(ctx context.Context, sunny []uint8, ground grid.Map, sunX, sunY, sunHeight, exaggeration float64) {
	length, ahead, aside := ground.Width, sunY, sunX
	isSideways := math.Abs(sunX) > math.Abs(sunY)
	if isSideways {
		length, ahead, aside = ground.Height, sunX, sunY
	}
	// sink is the metres that a ray falls from one line to the next.
	sink := func(degrees float64) float32 {
		return float32(ground.CellSize / exaggeration * math.Tan(min(degrees, 89.9)*math.Pi/180) / math.Abs(ahead))
	}
	radius := min(sunRadius, sunHeight/4)
	s := &shadowing{
		before: newShadowTops(length), after: newShadowTops(length),
		side: int(math.Copysign(1, aside)), slant: float32(math.Abs(aside / ahead)),
		outerSink: sink(sunHeight - radius), innerSink: sink(sunHeight + radius),
	}
	if isSideways {
		s.crossColumns(ctx, sunny, ground, ahead > 0)
		return
	}
	for n := 0; n < ground.Height && ctx.Err() == nil; n++ {
		y := nth(n, ground.Height, ahead > 0)
		s.cross(sunny[y*ground.Width:], gridmath.Row(ground, y))
	}
}

// crossColumns copies them in batches, as a line that runs down a column would miss the cache at every cell.
func (s *shadowing) crossColumns(ctx context.Context, sunny []uint8, ground grid.Map, westward bool) {
	const batch = 16
	stride := ground.Height + batch // which keeps the lines of a batch in different sets of the cache
	heights, shares := make([]float32, batch*stride), make([]uint8, batch*stride)
	batches := (ground.Width + batch - 1) / batch
	for b := 0; b < batches && ctx.Err() == nil; b++ {
		west := batch * nth(b, batches, westward)
		count := min(batch, ground.Width-west)
		for y := range ground.Height {
			for n, height := range ground.Values[y*ground.Width+west:][:count] {
				heights[n*stride+y] = height
			}
		}
		for n := range count {
			first := stride * nth(n, count, westward)
			s.cross(shares[first:], heights[first:][:ground.Height])
		}
		for y := range ground.Height {
			row := sunny[y*ground.Width+west:][:count]
			for n := range row {
				row[n] = shares[n*stride+y]
			}
		}
	}
}

// nth returns the nth number below count, from the end if back is set.
func nth(n, count int, back bool) int {
	if back {
		return count - 1 - n
	}
	return n
}
