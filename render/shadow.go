package render

import (
	"math"

	"github.com/gully/gully/internal/heightmap"
)

// sunRadius is in degrees. It is many times the true one, as under thin cloud, so that penumbrae show on a whole map.
const sunRadius = 2.5

// castShadows sets how much of the sun each cell sees, out of 255. It sweeps away from the sun, a line at a time, carrying along
// the tops of the shadows of its upper and lower edge. Between those lies the penumbra. run is a cell's width in metres of height.
func castShadows(sunny []uint8, ground heightmap.Map, bearing, raised, run float64) {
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

	// inner goes on below the ground, to measure the penumbra by. core rides over it, for ridges that stand within one.
	type top struct{ outer, inner, core float32 }
	const nothing = -1e30
	above, tops := make([]top, length+2), make([]top, length+2) // with a cell beyond each end
	for i := range above {
		above[i] = top{nothing, nothing, nothing}
	}
	for line := range lines {
		for i, at := 1, first+line*lineStep; i <= length; i, at = i+1, at+cellStep {
			a, b, height := above[i], above[i+side], ground.Values[at]
			outer, inner := a.outer+(b.outer-a.outer)*slant-outerSink, a.inner+(b.inner-a.inner)*slant-innerSink
			core := a.core + (b.core-a.core)*slant - innerSink
			switch {
			case height >= outer:
				sunny[at], tops[i] = 255, top{height, height, height}
			case height > core:
				share := min((height-inner)/(outer-inner), (height-core)/(innerSink-outerSink))
				sunny[at], tops[i] = uint8(255*ease(share)), top{outer, inner, height}
			default:
				sunny[at], tops[i] = 0, top{outer, core, core}
			}
		}
		tops[0], tops[length+1] = tops[1], tops[length]
		above, tops = tops, above
	}
}
