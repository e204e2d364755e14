package pyramid

import (
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/sim/internal/terrain"
)

// Shift is Terrain.Shift by a map of metres, wherever the terrain is. The margin goes with the map's border. Call it
// between turns.
func Shift(g *terrain.Terrain, metres []float32) {
	span := grid.Map{Values: metres}.Range()
	if span.Low == 0 && span.High == 0 {
		return
	}
	g.MakeRoom(max(span.High, 0))
	rises := mapShift{size: Size{g.Width, g.Height}, inset: (g.Columns - g.Width) / 2}
	if g.Device != nil && !g.HasLock() {
		rises.metres = upload(g, metres)
		defer g.Device.Free(rises.metres.Span.Buffer)
		rises.raise(g)
	} else {
		rises.metres = kernel.InMemory(metres)
		g.OnHost(func() { rises.raise(g) })
	}
}

// mapShift has a map of metres, and the land that it raises.
type mapShift struct {
	metres kernel.Array[float32]
	size   Size
	inset  int // the live position of its first cell
	land   terrain.Shifter
}

type shifted terrain.Shifted

//gully:kernel
func raiseByMap(s *mapShift, x, y int) shifted {
	column, row := min(max(x-s.inset, 0), s.size.Width-1), min(max(y-s.inset, 0), s.size.Height-1)
	return shifted(s.land.Raise(x, y, s.metres.At[row*s.size.Width+column]))
}

func (s *mapShift) raise(g *terrain.Terrain) {
	s.land = g.Shifter()
	g.AccountShift(terrain.Shifted(terrain.Run(g, raiseByMapKernel, s, g.Live())))
}
