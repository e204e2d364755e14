package glacier

import (
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/noise"
	"github.com/gully/gully/sim/internal/process/cover"
	"github.com/gully/gully/sim/internal/terrain"
)

// cracking opens crevasses across the ice, which is along its contours. They are a few cells apart on any level, and the
// next one smooths them away.
type cracking struct {
	*cover.Surface
	cracks, breaks, fields noise.Wave // cracks takes a height, and a place along the crevasse
	perCell, deepest       float32    // perCell turns units into cells, and deepest is in metres
}

func newCracking(s *cover.Surface, g *terrain.Grid, seed uint32, width, steepness, amount float64) *cracking {
	const crevasseKey, breakCells, widest = 0xc4e7a5, 30, 0.0035 // widest is of the glacier's width
	return &cracking{
		Surface: s, cracks: *noise.NewWave(portable.Key(seed, crevasseKey), 1, 1, 1, false),
		breaks:  g.Wave(portable.Key(seed, crevasseKey, 1), breakCells),
		fields:  g.Wave(portable.Key(seed, crevasseKey, 2), max(width/2/g.CellSize, 2)),
		perCell: float32(g.Quantum / g.CellSize / steepness),
		deepest: float32(amount * steepness * min(1.5*g.CellSize, widest*width)),
	}
}

//gully:kernel
func crack(c *cracking, x, y int) {
	cell, top := c.Index(x, y), c.Top.At
	slope := float32(0.5 * c.perCell * c.Rise(c.Top, cell))
	// The ice breaks where it steepens, and on the steepest the crevasses would be narrower than a cell.
	strain := float32(portable.Ease(float32(5*slope)-0.9+c.fields.AtCell(x, y)) * portable.Ease(2.6-float32(4*slope)))
	breaks := c.breaks.AtCell(x, y)
	height := float32(float32(top[cell]) * c.perCell)
	open := portable.Ease(float32(2*c.cracks.AtPoint(float32(0.36*height)+float32(0.1*breaks), float32(0.8*breaks))) - 0.2)
	depth := c.Depth.At[cell]
	c.Set(cell, depth-float32(portable.Least(c.deepest, float32(0.3*depth))*strain*open))
}
