package snow

import (
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/process/cover"
	"github.com/gully/gully/sim/internal/terrain"
)

// falling is what the kernel of the snowfall takes. The surface's Top is without the snow.
type falling struct {
	*cover.Surface
	excess            kernel.Array[int32] // what will slide, in units; empty without avalanches
	depth, melt       float32
	snowline, perFade float32    // in units
	perTwoCells       float32    // turns a rise over two cells into m/m
	perSteepness      float32    // undoes process.Steepness
	sun, wind         [2]float32 // east and south, towards where they come from; the wind is as long as it is strong
}

func newFalling(s *cover.Surface, g *terrain.Grid, values param.Values) *falling {
	towards := func(key string, length float64) [2]float32 {
		east, north := portable.SinCos(values[key])
		return [2]float32{float32(east * length), float32(-north * length)}
	}
	return &falling{
		Surface: s, depth: float32(values["depth"]), melt: float32(values["melt"]),
		snowline: float32((values["snowline"] - g.Datum) / g.Quantum), perFade: float32(g.Quantum / values["fade"]),
		perTwoCells: float32(g.Quantum / g.CellSize / 2), perSteepness: float32(1 / process.Steepness(values)),
		sun: towards("sun_bearing", 1), wind: towards("wind_bearing", values["drift"]),
	}
}

// holdingDepth is the metres of snow that a slope keeps. The slope is in m/m.
func holdingDepth(slope float32) float32 {
	const gentlest, steepest, onWalls = 10, 75, 0.05
	angle := degrees(slope)
	if angle > steepest {
		return onWalls
	}
	return float32(3178.4 * portable.Exp2(float32(-1.998*portable.Log2(portable.Greatest(angle, gentlest)))))
}

// degrees is the angle of a slope, to within 0.01°. It halves the angle twice, and then takes three terms of the series.
func degrees(slope float32) float32 {
	const perRadian = 57.29578
	for range 2 {
		slope /= 1 + portable.Length(1, slope)
	}
	square := float32(slope * slope)
	return float32(4 * perRadian * slope * (1 - float32(square*(1.0/3-float32(square*0.182)))))
}

//gully:kernel
func fall(f *falling, x, y int) {
	cell, top := f.Index(x, y), f.Top.At
	east := float32(float32(top[cell+1]-top[cell-1]) * f.perTwoCells)
	south := float32(float32(top[cell+f.Stride]-top[cell-f.Stride]) * f.perTwoCells)
	slope := portable.Length(east, south)
	perLength := portable.Recip(portable.Length(1, float32(slope*f.perSteepness))) * f.perSteepness
	// Each is the sine of the slope, where it rises straight towards the sun or the wind.
	shade := float32((float32(east*f.sun[0]) + float32(south*f.sun[1])) * perLength)
	shelter := float32((float32(east*f.wind[0]) + float32(south*f.wind[1])) * perLength)

	cold := portable.Saturate(float32((float32(top[cell])-f.snowline)*f.perFade) + float32(f.melt*shade))
	depth := float32(f.depth * cold * portable.Greatest(1+float32(1.5*shelter), 0) * terrain.Share(f.LevelsAt(cell).Rain))
	held := holdingDepth(slope)
	if len(f.excess.At) > 0 {
		var excess int32
		if top[cell] > f.Sea {
			excess = f.Units(float32(portable.Greatest(depth-held, 0) * f.Freedom(cell)))
		}
		f.excess.At[cell] = excess
	} else {
		// Only what is deeper than any snowfall counts as a heap, or the coarser level's blur would stay.
		old := f.Depth.At[cell]
		depth = portable.Greatest(depth, float32(old*portable.Ease(float32(2*old)/(f.depth+depth)-0.5)))
		held = float32(held * (1 + portable.Ease(old/f.depth-1.5)))
	}
	f.Set(cell, portable.Least(depth, held))
}

// thaw melts the heaps that avalanches have left below the snowline. None lasts much over a fade below it.
//
//gully:kernel
func thaw(f *falling, x, y int) {
	cell := f.Index(x, y)
	cold := float32((float32(f.Base(cell))-f.snowline)*f.perFade) + float32(0.4*f.melt) // as if in the shade
	f.Set(cell, float32(f.Depth.At[cell]*portable.Ease(1+cold)))
}
