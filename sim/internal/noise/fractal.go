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
	octaves         []octave
	warps           [2][]octave // of x and of y; none without warp
	ridged, valleys float32
}

// newFractal leaves out the octaves that are too fine for a grid with that many cells along its longer side.
func newFractal(values param.Values, seed uint32, on extent, wrap bool, cells float64) fractal {
	f := fractal{ridged: float32(values["ridged"]), valleys: float32(values["valleys"])}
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

// fill sets a segment's values to the fractal.
func (f *fractal) fill(r *segment) {
	if f.ridged == 0 && f.valleys == 0 && f.warps[0] == nil {
		r.total(&r.values, f.octaves)
		return
	}
	r.total(&r.warpX, f.warps[0])
	r.total(&r.warpY, f.warps[1])
	clear(r.values[:r.cells])
	r.ridged, r.valleys = f.ridged, f.valleys
	for i := range f.octaves {
		r.first = i == 0
		r.add(&r.values, &f.octaves[i], addFineRidgesRow, addCoarseRidgesRow)
	}
}
