package terrain

import (
	"fmt"
	"math"
)

// InheritedGLSL defines inheritedAt and routedFlow, which have the bits of InheritedFlow and RoutedFlow.
// They read the coarse map at a binding. The shader's uniforms must embed a CoarseGrid.
func InheritedGLSL(binding int) string {
	const block = "layout(std430, binding = %d) readonly buffer Inherited { float inherited[]; };\n"
	return fmt.Sprintf(block, binding) + PlaceGLSL + glsl("inherit.glsl")
}

// PlaceGLSL defines coarsePlace, fraction and blend, which are Ratio.Place, Fraction and Mix. InheritedGLSL includes
// it.
var PlaceGLSL = glsl("place.glsl")

// PlaceBits is the binary digits after the point in a place on a coarser grid.
const PlaceBits = 16

// Ratio is a coarser grid's cells over a finer one's along an axis, times 2^31.
type Ratio uint32

// NewRatio requires coarse <= fine.
func NewRatio(coarse, fine int) Ratio {
	return Ratio(math.Round(float64(coarse) / float64(fine) * (1 << 31)))
}

// Place is where the centre of a fine cell lies, from the centre of the first coarse one.
func (r Ratio) Place(cell int) int32 {
	return int32(uint64(2*cell+1)*uint64(r)>>(32-PlaceBits)) - 1<<(PlaceBits-1)
}

// step is how far apart the places of two fine cells are.
func (r Ratio) step() int32 { return int32(r >> (31 - PlaceBits)) }

// Fraction is how far a place is past a cell's centre.
func Fraction(place int32) float32 {
	return float32(float32(place&(1<<PlaceBits-1)) * (1.0 / (1 << PlaceBits)))
}

// Mix interpolates linearly from a to b.
func Mix(a, b, share float32) float32 { return a + float32(share*(b-a)) }

// CoarseGrid places a map from a coarser level under the live cells. Such a map has a ring of one cell around it. The
// assembly reads it by name.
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

// InheritedFlow gives the flow of the level before, in m² for each metre of width, at the live cells from (x, y)
// eastward. It is 0 if there is none. The terrain must be in main memory.
func (t *Terrain) InheritedFlow(x, y int, out []float32) {
	t.sample(&t.CoarseGrid, t.inheritedFlow, x, y, out)
}

// fringe is the cells inside an open border that RoutedFlow leaves dry: as far as a meander can move a river off it.
const fringe = 4

// RoutedFlow is InheritedFlow for cutting rivers. It is 0 in the margin and next to it, as a river that runs along an
// open border has left the map. It would else run in every row of the margin, and cut a straight scarp that deepens on
// each level.
func (t *Terrain) RoutedFlow(x, y int, out []float32) {
	t.InheritedFlow(x, y, out)
	if t.Edges != Open {
		return
	}
	const dry = margin + fringe
	if y < dry || y >= t.Rows-dry {
		clear(out)
	}
	clear(out[:min(max(dry-x, 0), len(out))])
	clear(out[min(max(t.Columns-dry-x, 0), len(out)):])
}

// sample is inherit.glsl on the CPU.
func (t *Terrain) sample(h *CoarseGrid, coarse []float32, x, y int, out []float32) {
	if coarse == nil {
		clear(out)
		return
	}
	inset, stride := int(h.liveInset), int(h.coarseStride)
	down := h.ratioY.Place(min(max(y-inset, 0), int(h.lastY)))
	row := int(down>>PlaceBits) + 1
	v := Fraction(down)
	north, south := coarse[row*stride:][:stride], coarse[(row+1)*stride:][:stride]
	var done int
	// The assembly takes a vector's coarse cells from one load, which may reach into the next row.
	if h.ratioX < (1<<31)/7*6 && row+2 < int(h.coarseRows) {
		done = t.VectorCells(len(out))
		if done > 0 {
			sampleAVX2(h, &out[0], &north[0], &south[0], done, int32(x-inset), math.Float32bits(v))
		}
	}
	for i := done; i < len(out); i++ {
		across := h.ratioX.Place(min(max(x+i-inset, 0), int(h.lastX)))
		west := int(across>>PlaceBits) + 1
		out[i] = Mix(Mix(north[west], south[west], v), Mix(north[west+1], south[west+1], v), Fraction(across))
	}
}
