// Package cover has what snow and ice have in common. They are depths that lie on the ground and are no part of it, so
// the ledger and the other processes never see them.
package cover

import (
	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/terrain"
)

// mostUnits is the deepest that a layer counts, which keeps sums of heights within an int32.
const mostUnits = 1 << 26

// Surface is a layer and what it lies on, as kernels take them.
type Surface struct {
	terrain.Ground
	Depth   kernel.Array[float32] // metres
	Top     kernel.Array[int32]   // its height in units, as of the last Measure
	Quantum float32
	under   kernel.Array[float32] // the ice beneath snow, or empty
}

// Bind points a surface at a layer, wherever the terrain is. It comes before each step.
func (s *Surface) Bind(g *terrain.Terrain, layer *field.Field) {
	s.Ground, s.Quantum, s.Depth = g.Ground(), float32(g.Quantum), g.Array(layer)
	s.under = kernel.Array[float32]{}
	if layer == field.Snow && g.Has(field.Ice) {
		s.under = g.Array(field.Ice)
	}
}

// Units converts a depth.
func (s *Surface) Units(metres float32) int32 {
	return int32(portable.Least(metres*s.PerQuantum, mostUnits))
}

// Base is the height that the layer lies on, in units.
func (s *Surface) Base(cell int) int32 {
	if len(s.under.At) == 0 {
		return s.Heights.At[cell]
	}
	return s.Heights.At[cell] + s.Units(s.under.At[cell])
}

// Set gives a cell a depth, as far as the masks let it change. The sea gets none.
func (s *Surface) Set(cell int, metres float32) {
	if s.HasLock() {
		old := s.Depth.At[cell]
		_, above := s.Room(cell, s.Base(cell))
		metres = portable.Least(portable.Mix(old, metres, s.Freedom(cell)), portable.Greatest(old, float32(above)*s.Quantum))
	}
	const thinnest = 1e-4 // metres; a GPU would flush what fades on and on
	if s.Heights.At[cell] <= s.Sea || metres < thinnest {
		metres = 0
	}
	s.Depth.At[cell] = metres
}

// Measure brings Top up to date. With bare it leaves the layer itself out.
func (s *Surface) Measure(g *terrain.Terrain, bare bool) {
	terrain.Run(g, findTopKernel, &measuring{s, bare}, g.Live().Inset(-1))
	terrain.FoldScratch(g, s.Top)
}

type measuring struct {
	*Surface
	bare bool
}

//gully:kernel
func findTop(m *measuring, x, y int) {
	cell := m.Index(x, y)
	top := m.Base(cell)
	if !m.bare {
		top += m.Units(m.Depth.At[cell])
	}
	m.Top.At[cell] = top
}

// Neighbours are the four cells beside one.
func (s *Surface) Neighbours(cell int) [4]int {
	return [4]int{cell - 1, cell + 1, cell - s.Stride, cell + s.Stride}
}

// Rise is that of some heights over two cells, in the steepest direction.
func (s *Surface) Rise(heights kernel.Array[int32], cell int) float32 {
	h := heights.At
	return portable.Length(float32(h[cell+1]-h[cell-1]), float32(h[cell+s.Stride]-h[cell-s.Stride]))
}
