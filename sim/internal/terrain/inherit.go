package terrain

import (
	"math"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/portable"
)

// PlaceBits is the binary digits after the point in a place on a coarser grid.
const PlaceBits = 16

// Ratio is a coarser grid's cells over a finer one's along an axis, times 2^31.
type Ratio uint32

// NewRatio requires coarse <= fine.
func NewRatio(coarse, fine int) Ratio {
	return Ratio(math.Round(float64(coarse) / float64(fine) * (1 << 31)))
}

// Place is where the centre of a fine cell lies, from the centre of the first coarse one. The cell must be from 0 to
// 32,767. The product is taken in halves, as a kernel has only 32 bits.
func (r Ratio) Place(cell int) int32 {
	odd := uint32(2*cell + 1)
	return int32(odd*(uint32(r)>>PlaceBits)+odd*(uint32(r)&(1<<PlaceBits-1))>>PlaceBits) - 1<<(PlaceBits-1)
}

// step is how far apart the places of two fine cells are.
func (r Ratio) step() int32 { return int32(r >> (31 - PlaceBits)) }

// Fraction is how far a place is past a cell's centre.
func Fraction(place int32) float32 {
	return float32(float32(place&(1<<PlaceBits-1)) * (1.0 / (1 << PlaceBits)))
}

// CoarseGrid places a map from a coarser level under the live cells. Such a map has a ring of one cell around it.
type CoarseGrid struct {
	coarseStride, coarseRows int32 // 0 if there are none
	ratioX, ratioY           Ratio
	lastX, lastY, liveInset  int32 // of the map
}

func (g *Grid) coarseGrid(width, height int) CoarseGrid {
	return CoarseGrid{
		int32(width + 2), int32(height + 2), NewRatio(width, g.Width), NewRatio(height, g.Height), int32(g.Width - 1),
		int32(g.Height - 1), int32(g.inset),
	}
}

func (h *CoarseGrid) coarseCells() int { return int(h.coarseStride * h.coarseRows) }

// CoarseMap is a map from a coarser level as kernels read it, on the CPU or on a device.
type CoarseMap struct {
	values kernel.Array[float32] // empty if there is none
	grid   CoarseGrid
}

// CoarseFlow returns the flow of the level before, in m² for each metre of width.
func (t *Terrain) CoarseFlow() CoarseMap {
	return t.coarseMap(t.CoarseGrid, t.inheritedFlow, t.Buffers.InheritedFlow)
}

func (t *Terrain) coarseMap(grid CoarseGrid, values []float32, buffer gpu.Buffer) CoarseMap {
	if t.Device != nil && grid.coarseCells() > 0 {
		return CoarseMap{kernel.OnDevice[float32](buffer, 0, grid.coarseCells()), grid}
	}
	return CoarseMap{kernel.InMemory(values), grid}
}

// Exists reports whether there is such a map. It is for kernels.
func (m *CoarseMap) Exists() bool { return len(m.values.At) > 0 }

// At interpolates the map at a live cell. It is 0 if there is none.
// It is faster with inRow, which says that x goes up by one along the kernel's row, and that y stays.
func (m *CoarseMap) At(x, y int, inRow bool) float32 {
	if !m.Exists() {
		return 0
	}
	g := &m.grid
	across := g.ratioX.Place(int(min(max(int32(x)-g.liveInset, 0), g.lastX)))
	down := g.ratioY.Place(int(min(max(int32(y)-g.liveInset, 0), g.lastY)))
	cell := int((down>>PlaceBits+1)*g.coarseStride + 1 + across>>PlaceBits)
	north, south := m.pair(cell, inRow), m.pair(cell+int(g.coarseStride), inRow)
	v := Fraction(down)
	return portable.Mix(portable.Mix(north[0], south[0], v), portable.Mix(north[1], south[1], v), Fraction(across))
}

func (m *CoarseMap) pair(cell int, inRow bool) [2]float32 {
	if inRow {
		cell = kernel.Stretched(cell)
	}
	return [2]float32(m.values.At[cell:])
}

// fringe is the cells inside an open border that Routed leaves dry: as far as a meander can move a river off it.
const fringe = 4

// Routed is At for the flow that cuts rivers. It is 0 in the margin and next to it, as a river that runs along an open
// border has left the map. It would else run in every row of the margin, and cut a straight scarp that deepens on each
// level.
func (m *CoarseMap) Routed(x, y int, inRow bool) float32 {
	g := &m.grid
	flow := m.At(x, y, inRow)
	east, south := int32(x)-g.liveInset, int32(y)-g.liveInset
	if g.liveInset > 0 && min(min(south, g.lastY-south), east, g.lastX-east) < fringe {
		return 0
	}
	return flow
}
