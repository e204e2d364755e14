// Package heads says where channels begin. Water that drains the area A cuts with the share
//
//	A² / (A² + A₀²)
//
// of its power, so a face stays plain until its water has gathered. A₀ goes with S⁻⁴, as a steep face needs less water,
// and it differs from place to place, as the rock does.
package heads

import (
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/noise"
	"github.com/gully/gully/sim/internal/terrain"
)

const (
	headsKey = 0x4ead5
	// usualSlope, in m/m, is that which has the usual A₀.
	usualSlope = 0.6
	// doublings is how often A₀ doubles where a wave is 1, at full patchiness.
	doublings = 6
	// districts fit across the map, and are the same on every level. Faces are that many cells wide on each.
	districts, faceCells = 4, 36
)

// Threshold is A₀ over a grid, as kernels take it. The zero value lets all water cut.
type Threshold struct {
	area, doublings float32
	perSlope        float32 // turns units a cell into usual slopes
	district, face  noise.Wave
}

// New takes the usual A₀ in cells, a patchiness from 0 to 1, and the factor on all slopes.
func New(g *terrain.Grid, area, patchiness, steepness float64, seed uint32, level int) Threshold {
	if area == 0 {
		return Threshold{}
	}
	return Threshold{
		area: float32(area), doublings: float32(patchiness * doublings),
		perSlope: float32(g.Quantum / g.CellSize / steepness / usualSlope),
		district: g.Wave(portable.Key(seed, headsKey), float64(max(g.Width, g.Height))/districts),
		face:     g.Wave(portable.Key(seed, headsKey, uint32(level)), faceCells),
	}
}

// Exists reports whether Share can be less than 1.
func (t *Threshold) Exists() bool { return t.area > 0 }

// Share takes a live cell, the cells that it drains, and its slope in units a cell.
func (t *Threshold) Share(x, y int, area, slope float32) float32 {
	patch := float32(0.8*t.district.AtCell(x, y)) + float32(0.6*t.face.AtCell(x, y))
	steep := portable.Clamp(slope*t.perSlope, 0.45, 2)
	steep *= steep
	least := float32(t.area * portable.Exp2(float32(t.doublings*patch)) * portable.Recip(steep*steep))
	square := float32(area * area)
	return float32(square * portable.Recip(square+float32(least*least)))
}
