package mask

import (
	"math"
	"sync"

	"github.com/gully/gully/internal/rowmath"
	"github.com/gully/gully/internal/surface/grain"
	"github.com/gully/gully/internal/surface/gridmath"
)

// cragTile folds the grain of crags at 0, which turns its swells into sharp ribs.
var cragTile = sync.OnceValue(func() *rowmath.Tile {
	var tile rowmath.Tile
	values, side := grain.Crags.Values(), grain.Crags.Side
	for i := range tile {
		tile[i] = 0.5 - float32(1.5*abs(values[i/(side+1)%side*side+i%(side+1)%side]))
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
		return p.scaled(nodeOf(repeated(g, p.out.Width, from, step)), 0, strength)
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
		inputs := []*Node{p.scaled(p.node(measure{of: ofHeight}), lift/perRise-p.fit.Low, perRise), east, p.tangent()}
		tile, strength := cragTile(), float32(p.mottling())
		return &Node{func(r *Reader) Rows {
			in := r.all(inputs)
			out, weight, other, across, up := p.NewRow(), p.NewRow(), p.NewRow(), p.NewRow(), p.NewRow()
			return func(y int) []float32 {
				tangent := in[2](y)
				rowmath.Fill(weight, 1)
				if rowmath.Darken(weight, tangent, 0.25, 4); rowmath.IsZero(weight) {
					return weight
				}
				rise, row := in[0](y), float32(float64((float64(y)+0.5)*step[1])+moved.South)
				rowmath.Scale(across, rise, float32(5*row), 0.2)
				rowmath.Scale(up, rise, float32(shear*row), 1)
				rowmath.Sample(other, tile, across, up)
				rowmath.AddScaled(across, columns, rise, -0.2)
				rowmath.AddScaled(up, rise, columns, -shear)
				rowmath.Sample(out, tile, across, up)

				eastward := across
				rowmath.Scale(eastward, tangent, 1e-6, 1)
				rowmath.Divide(eastward, in[1](y), eastward)
				rowmath.Multiply(eastward, eastward, eastward)
				rowmath.AddScaled(other, other, out, -1)
				rowmath.AddProduct(out, other, eastward)
				rowmath.Multiply(out, out, weight)
				rowmath.Scale(out, out, 0, strength)
				return out
			}
		}}
	})
}
