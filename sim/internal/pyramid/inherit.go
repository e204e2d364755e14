package pyramid

import (
	"image"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/sim/internal/noise"
	"github.com/gully/gully/sim/internal/terrain"
)

// inheritance displaces a layer by the finer level's meander. It stays on the coarser grid, with a ring of one cell.
type inheritance struct {
	layout
	layer              plane
	out                kernel.Array[float32]
	meanderX, meanderY noise.Wave // over the cells with their ring
	meander, fade      float32
}

// inheritedFields are the layers that the finer level inherits.
func (s *Step) inheritedFields() []*field.Field {
	if s.HeightsOnly {
		return []*field.Field{field.Flow} // which local flow cuts by
	}
	return []*field.Field{field.Flow, field.Deposit}
}

// inheritance returns one that has no layout and no layer yet.
func (s *Step) inheritance(next *terrain.Refinement, kind *field.Field) inheritance {
	return inheritance{
		out:      next.InheritedLayer(kind),
		meanderX: *s.wave(eastWave, meanderCells).Spaced(-1, -1, 1, 1),
		meanderY: *s.wave(southWave, meanderCells).Spaced(-1, -1, 1, 1),
		meander:  s.meander(), fade: kind.Fade,
	}
}

// ringed is the cells that the band has to set, counted from the ring's first.
func (h *inheritance) ringed() image.Rectangle {
	area := image.Rect(0, h.from+1, h.Width+2, h.to+1)
	if h.from == 0 {
		area.Min.Y--
	}
	if h.to == h.Height {
		area.Max.Y++
	}
	return area
}

//gully:kernel interleave=2
func inherit(h *inheritance, x, y int) {
	across := int32(x-1)<<terrain.PlaceBits + int32(h.meander*h.meanderX.AtCell(x, y))
	down := int32(y-1)<<terrain.PlaceBits + int32(h.meander*h.meanderY.AtCell(x, y))
	h.out.At[y*(h.Width+2)+x] = h.fade * h.creased(&h.layer, h.locate(across, down)).held()
}
