package terrain

import (
	"slices"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/sim/internal/portable"
)

const (
	lakeMapSide = 512 // at most
	// shallows is the depth, in cell widths, at which a lake wholly covers its bed. A shallower one may drain on the next level.
	shallows = 0.1
)

// lakeMap is how dry the ground is, from 0 under a lake to 1, on a coarse grid with a ring of one cell. It never changes.
type lakeMap struct {
	width, height int
	dryness       []float32 // nil if there are no lakes
}

// NoteLakes keeps where the water's level is above the ground, for finer levels that cannot see a whole lake.
// The terrain must be in main memory.
func (t *Terrain) NoteLakes(level []int32) {
	step := (max(t.Width, t.Height) + lakeMapSide - 1) / lakeMapSide
	m := lakeMap{width: (t.Width + step - 1) / step, height: (t.Height + step - 1) / step}
	m.dryness = make([]float32, (m.width+2)*(m.height+2))
	centre := func(at, coarse, fine int) int { return t.inset + (2*min(max(at-1, 0), coarse-1)+1)*fine/(2*coarse) }
	columns, perUnit := make([]int, m.width+2), float32(t.Quantum/(shallows*t.CellSize))
	for x := range columns {
		columns[x] = centre(x, m.width, t.Width)
	}
	t.Crew.Rows(m.height+2, len(columns), func(_, from, to int) {
		for y := from; y < to; y++ {
			row, dryness := t.Index(0, centre(y, m.height, t.Height)), m.dryness[y*len(columns):]
			for i, x := range columns {
				dryness[i] = 1
				if t.Bedrock[row+x] != Held {
					dryness[i] -= portable.Clamp(float32(float32(level[row+x]-t.Heights[row+x])*perUnit), 0, 1)
				}
			}
		}
	})
	t.lakes = m
	if !slices.ContainsFunc(m.dryness, func(dryness float32) bool { return dryness < 1 }) {
		t.lakes = lakeMap{}
	}
}

// HasLakes reports whether the last NoteLakes, on this level or a coarser one, found any.
func (s *State) HasLakes() bool { return s.lakes.dryness != nil }

// Dryness is 0 under those lakes and 1 elsewhere, at the live cells from (x, y) eastward. There must be some.
func (t *Terrain) Dryness(x, y int, out []float32) {
	h := t.inheritance(t.lakes.width, t.lakes.height)
	t.sample(&h, t.lakes.dryness, x, y, out)
}

// LakesOnDevice returns what makes InheritedGLSL give the bits of Dryness.
func (t *Terrain) LakesOnDevice() (Inheritance, gpu.Buffer) {
	if t.Buffers.lakes == 0 {
		t.Buffers.lakes = t.Send(Words(t.lakes.dryness))
	}
	return t.inheritance(t.lakes.width, t.lakes.height), t.Buffers.lakes
}
