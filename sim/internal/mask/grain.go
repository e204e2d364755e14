package mask

import (
	"math"
	"sync"

	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/rowmath"
	"github.com/gully/gully/internal/surface/grain"
	"github.com/gully/gully/internal/surface/gridmath"
)

// cragTile folds the grain of crags at 0, which turns its swells into sharp ribs.
var cragTile = sync.OnceValue(func() *rowmath.Tile {
	var tile rowmath.Tile
	values, side := grain.Crags.Values(), grain.Crags.Side
	for i := range tile {
		tile[i] = 0.5 - float32(1.5*portable.Abs(values[i/(side+1)%side*side+i%(side+1)%side]))
	}
	return &tile
})

// repeated samples a grain without end, in rows of some width, from a place and in steps to the east and the south.
func repeated(g *grain.Grain, width int, from, step [2]float64) func() Rows {
	values, side := g.Values(), g.Side
	rows := func(y int) []float32 { return values[y*side:][:side] }
	t := &stretch{sheet: sheet{side, side, func() Rows { return rows }}, wraps: true, across: make([]float32, width)}
	for x := range t.across {
		place := from[0] + float64(float64(x)*step[0])
		t.across[x] = float32(place - float64(float64(side)*math.Floor(place/float64(side))) + spare)
	}
	t.down = func(y int) float64 { return from[1] + float64(float64(y)*step[1]) }
	return t.rows
}

// steps are the samples from one cell of a grid to the next. If the map wraps, each side has whole squares.
func (b *Builder) steps(g *grain.Grain) [2]float64 {
	step := g.Samples / float64(gridmath.Side(b.Map))
	if !b.Wrap {
		return [2]float64{step, step}
	}
	side := float64(g.Side)
	step = max(step, side/float64(min(b.Width, b.Height)))
	whole := func(cells int) float64 { return math.Round(step*float64(cells)/side) * side / float64(cells) }
	return [2]float64{whole(b.Width), whole(b.Height)}
}

// Step is a small move to the east and to the south, up to 1 long. Noise that is read again a step nearer the sun tells
// how it tilts towards that.
type Step struct{ East, South float64 }

func (p *Plan) grain(g *grain.Grain, moved Step, strength float64) *Node {
	type movedGrain struct {
		*grain.Grain
		Step
	}
	return p.once(movedGrain{g, moved}, func() *Node {
		if strength == 0 {
			return p.constant(0)
		}
		step := p.out.steps(g)
		from := [2]float64{(step[0] + 1 + moved.East) / 2, (step[1] + 1 + moved.South) / 2}
		whole := nodeOf(repeated(g, p.out.Width, from, step))
		if strength == 1 {
			return whole
		}
		return p.scaled(whole, 0, strength)
	})
}

// Noise that is finer than the cells fades out, as it would in a photograph.

func (p *Plan) mottling() float64 {
	return min(1, math.Sqrt(float64(gridmath.Side(p.out.Map))/grain.Mottles.Samples))
}

func (p *Plan) speckling() float64 {
	if share := float64(gridmath.Side(p.out.Map)) / grain.Speckles.Samples; share > 0.25 && !p.IsDraft {
		return min(1, share)
	}
	return 0
}

// HasSpeckle reports whether the grid is fine enough for the finest noise.
func (p *Plan) HasSpeckle() bool { return p.speckling() > 0 }

// Mottle is fine noise.
func (p *Plan) Mottle(moved Step) *Node { return p.grain(grain.Mottles, moved, p.mottling()) }

// Speckle is finer noise.
func (p *Plan) Speckle(moved Step) *Node { return p.grain(grain.Speckles, moved, p.speckling()) }

// Patches is broad noise, with a little of the fine.
func (p *Plan) Patches() *Node {
	return p.once("patches", func() *Node {
		return p.Derive(func(out []float32, in [][]float32) { rowmath.AddScaled(out, in[0], in[1], 0.3) },
			p.grain(grain.Patches, Step{}, 1), p.Mottle(Step{}))
	})
}

// The fray is the speckle with these shares of the mottle and the crags.
const mottleInFray, cragsInFray = 0.7, 1.3

func (p *Plan) fray() *Node {
	return p.once("fray", func() *Node {
		return p.Derive(func(out []float32, in [][]float32) {
			rowmath.AddScaled(out, in[0], in[1], mottleInFray)
			rowmath.AddScaled(out, out, in[2], -cragsInFray) // things grow in the cracks, and not on the ribs
		}, p.Speckle(Step{}), p.Mottle(Step{}), p.Crags(Step{}))
	})
}

// lostFray is the variance that the fray lacks on the plan's grid.
func (p *Plan) lostFray() float64 {
	const variance = 0.14 // of a grain between its samples
	lost := func(strength float64) float64 { return 1 - float64(strength*strength) }
	return variance * (lost(p.speckling()) + float64(mottleInFray*mottleInFray*lost(p.mottling())))
}

// Crags is the noise of steep faces, and 0 on gentle ground. It is projected from the east and from the south, so that
// it is not stretched down a cliff.
func (p *Plan) Crags(moved Step) *Node {
	type movedCrags Step
	return p.once(movedCrags(moved), func() *Node {
		if p.IsDraft {
			return p.constant(0)
		}
		step := p.out.steps(grain.Crags)
		perRise := 1.3 * step[0] / p.out.CellSize // crags are wider than they are high, as ledges are
		var lift float64
		if moved != (Step{}) {
			lift = 0.7
		}
		shear := float32(0.15) // which keeps the ledges from lying level, but cannot wrap
		if p.Wrap {
			shear = 0
		}
		columns := p.NewRow()
		for x := range columns {
			columns[x] = float32(float64((float64(x)+0.5)*step[0]) + moved.East)
		}
		east, _ := p.rise()
		shared := cragSampling{
			tile: cragTile(), columns: columns, base: float32(lift/perRise - p.fit.Low), perRise: float32(perRise),
			shear: shear, strength: float32(p.mottling()),
		}
		inputs := []*Node{p.node(measure{of: ofHeight}), east, p.tangent()}
		return &Node{func(r *Reader) Rows {
			in, c := r.all(inputs), shared
			c.out = p.NewRow()
			return func(y int) []float32 {
				c.heights, c.east, c.tangents = in[0](y), in[1](y), in[2](y)
				c.row = float32(float64((float64(y)+0.5)*step[1]) + moved.South)
				sampleCragsRow(&c, 0, len(c.out))
				return c.out
			}
		}}
	})
}

// cragSampling is a row of ground. Its places are in samples of the tile.
type cragSampling struct {
	out, heights, east, tangents []float32
	tile                         *rowmath.Tile
	columns                      []float32
	row                          float32
	base, perRise                float32 // added to a height, and the samples in a metre of that
	shear, strength              float32
}

//gully:kernel
func sampleCrags(c *cragSampling, x int) {
	var crags float32
	if steep := (c.tangents[x] - 0.25) * 4; kernel.Clustered(steep > 0) {
		rise, column := float32((c.heights[x]+c.base)*c.perRise), c.columns[x]
		fromEast := c.tile.At(float32((rise+float32(5*c.row))*0.2), rise+float32(c.shear*c.row))
		fromSouth := c.tile.At(column-float32(rise*0.2), rise-float32(column*c.shear))
		eastward := c.east[x] / (c.tangents[x] + 1e-6)
		crags = portable.Mix(fromSouth, fromEast, eastward*eastward) * portable.Ease(steep) * c.strength
	}
	c.out[x] = crags
}
