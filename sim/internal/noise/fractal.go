package noise

import (
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/param"
)

const warpOctaves = 4

type octave struct {
	simplex
	amplitude float32
	warpShare float32 // its share of the warp, all of which would smear fine detail into streaks
}

type fractal struct {
	octaves []octave
	warps   [2][]octave // of x and of y; none without warp
	ridged  float32
}

// newFractal leaves out the octaves that are too fine for a grid with that many cells along its longer side.
func newFractal(values param.Values, seed uint32, on extent, wrap bool, cells float64) fractal {
	f := fractal{ridged: float32(values["ridged"])}
	layer := func(kind, n int, frequency, amplitude float64) octave {
		lattice := newSimplex(portable.Key(seed, uint32(kind), uint32(n)), frequency, on.width, on.height, wrap)
		return octave{lattice, float32(amplitude), float32(values["frequency"] / frequency)}
	}
	frequency := values["frequency"]
	amplitude := 1.0
	for n := range int(values["octaves"]) {
		// An octave has its full amplitude at four cells to a lattice cell, and none at two.
		held := min(cells/frequency/2-1, 1)
		if n == 0 {
			held = 1
		}
		if held <= 0 {
			break
		}
		f.octaves = append(f.octaves, layer(0, n, frequency, amplitude*held))
		frequency *= values["lacunarity"]
		amplitude *= values["gain"]
	}
	for axis := 0; axis < len(f.warps) && values["warp"] > 0; axis++ {
		frequency = values["frequency"]
		amplitude = 0.4 * values["warp"] / frequency
		for n := range warpOctaves {
			f.warps[axis] = append(f.warps[axis], layer(1+axis, n, frequency, amplitude))
			frequency *= 2.3
			amplitude *= 0.45
		}
	}
	return f
}

// fill sets sum to the fractal at the places of a run.
func (f *fractal) fill(r *segment, sum *segmentValues) {
	var warpX, warpY, x, y, smooth, weight segmentValues
	r.sum(&warpX, f.warps[0])
	r.sum(&warpY, f.warps[1])
	for i := range f.octaves {
		o := &f.octaves[i]
		r.addScaled(&x, &r.x, &warpX, o.warpShare)
		r.addScaled(&y, &r.y, &warpY, o.warpShare)
		r.sample(&smooth, &o.simplex, &x, &y)
		r.addOctave(sum, &weight, &smooth, o.amplitude, f.ridged, i == 0)
	}
}
