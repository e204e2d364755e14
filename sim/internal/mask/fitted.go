package mask

import (
	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/rowmath"
)

// prepareFitted is prepare for the measures that give way.
func (p *Plan) prepareFitted(of string) *Node {
	switch of {
	case Altitude:
		return p.scaled(p.node(measure{of: ofHeight}), -p.fit.Low, 1/(p.fit.High-p.fit.Low))
	case ofAboveSea:
		if p.fit.HasSea {
			return p.Measure(Altitude)
		}
		return p.constant(1)
	case Steepness:
		return p.degrees(p.tangent(), p.slopeFactor(&p.Builder))
	case ofUphill:
		return p.degrees(p.measured(of, straight, p.uphill), p.slopeFactor(p.survey()))
	case ofHollows:
		return p.hollows()
	case Dampness:
		return p.measured(of, straight, p.dampness)
	case ofLooseness:
		return p.stretch(sheetOf(p.looseness()), straight)
	case Strata:
		return p.bedding(func(z *zone) *Node { return p.inColumn(z, z.caps) })
	case ofShore:
		return p.measured(of, straight, p.shoreDistance)
	case ofUnderwater:
		return p.underwater()
	}
	return p.objects(p.works()...)
}

// scaled is (a node + offset) × factor.
func (p *Plan) scaled(n *Node, offset, factor float64) *Node {
	return p.Derive(func(out []float32, in [][]float32) { rowmath.Scale(out, in[0], float32(offset), float32(factor)) }, n)
}

// degrees is the angle of a gradient times a factor.
func (p *Plan) degrees(gradient *Node, factor float32) *Node {
	return p.Derive(func(out []float32, in [][]float32) {
		measureSteepnessRow(&scaledGradients{out, in[0], factor}, 0, len(out))
	}, gradient)
}

type scaledGradients struct {
	out, gradients []float32
	factor         float32
}

//gully:kernel
func measureSteepness(g *scaledGradients, x int) {
	g.out[x] = rowmath.Angle(float32(g.gradients[x]*g.factor), 1)
}

// rise is the gradient from one cell to the next, in m/m.
func (p *Plan) rise() (east, south *Node) {
	return p.once("east", func() *Node { return p.stretch(p.sheetBy(p.riseEast), smooth) }),
		p.once("south", func() *Node { return p.stretch(p.sheetBy(p.riseSouth), smooth) })
}

// tangent is the length of that.
func (p *Plan) tangent() *Node {
	return p.once("tangent", func() *Node {
		east, south := p.rise()
		return p.Derive(func(out []float32, in [][]float32) { rowmath.Length(out, in[0], in[1]) }, east, south)
	})
}

func (b *Builder) riseEast(out []float32, y int) {
	row, last, perRun := b.row(b.Values, y), b.Width-1, float32(0.5/b.CellSize)
	rowmath.Difference(out[1:last], row[2:], row, perRun)
	first, final := 2*(row[1]-row[0]), 2*(row[last]-row[last-1])
	if b.Wrap {
		first, final = row[1]-row[last], row[0]-row[last-1]
	}
	out[0], out[last] = first*perRun, final*perRun
}

func (b *Builder) riseSouth(out []float32, y int) {
	north, south, run := b.foldCell(y-1, b.Height), b.foldCell(y+1, b.Height), 2*b.CellSize
	if north == y || south == y {
		run = b.CellSize
	}
	rowmath.Difference(out, b.row(b.Values, south), b.row(b.Values, north), float32(1/run))
}

// layer returns one on the evaluator's grid, or nil if that is 0 everywhere.
func (e *Evaluator) layer(f *field.Field) []float32 {
	if !e.Estimates || f != field.Flow && f != field.Sediment || e.whole().recorded(f) != nil {
		return e.Layers[f.Name]
	}
	return e.estimate(f)
}
