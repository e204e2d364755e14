package mask

import (
	"math"
	"slices"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/rowmath"
	"github.com/gully/gully/internal/surface/gridmath"
)

// A build is not its preview with more cells: finer levels cut new gullies, and wear thin sediment away. A material that
// is tuned on the preview should cover as much of the build. So a plan gives a build's measures the spread of values that
// the preview's have, and the build says only where those values lie.

// leeway is the share of the map by which a measure in metres or degrees may differ from the preview's before it is
// changed at all. Most never are, and their materials follow the very masks that are exported.
const leeway = 0.01

// matchedSteps is how many corrections a measure has over its whole range.
const matchedSteps = 512

// usualSize returns about the middle of a measure's sizes, or 0 if it is the same on any grid.
func (p *Plan) usualSize(m measure) float32 {
	if m.radius > 0 && m.radius < p.Preview.CellSize/2 { // which asks for what the preview cannot show
		return 0
	}
	switch m.of {
	case ofSlope, Steepness, ofUphill:
		return 30
	case ofHollows, Dampness, ofLooseness, ofOcclusion:
		return 0.5
	case ofCurvature:
		return float32(m.radius / 16)
	case field.Sediment.Name:
		return float32(halfLoose * p.side() / 4)
	case field.Flow.Name:
		return float32(p.side() / 10)
	}
	return 0
}

// matched returns a measure with the preview's spread, if the terrain has gone on from one.
func (p *Plan) matched(m measure, own *Node) *Node {
	if p.Preview == nil || p.IsDraft || gridmath.Side(p.Preview.Map) >= gridmath.Side(p.whole().Map) {
		return own
	}
	usual := p.usualSize(m)
	if usual == 0 {
		return own
	}
	type correction struct {
		measure
		fit       Fit
		side      int
		estimates bool
	}
	key := correction{m, p.fit, gridmath.Side(p.out.Map), p.Estimates}
	added := cached(p.Evaluator, key, func() ([]float32, int) {
		var allowed float64
		if fittedOf(m.of) == nil {
			allowed = leeway
		}
		preview := p.previewPlan()
		added := corrections(p.sample(own), preview.sample(preview.node(m)), usual, allowed)
		if p.ctx.Err() != nil {
			return added, cacheBytes // which is not kept
		}
		return added, 0
	})
	if rowmath.IsZero(added) {
		return own
	}
	return p.Derive(func(out []float32, in [][]float32) {
		correctRow(&correcting{out, in[0], added, float32(usual * math.Sqrt2)}, 0, len(out))
	}, own)
}

type correcting struct {
	out, values []float32
	added       rowmath.Table // from corrections
	usual       float32       // times √2
}

//gully:kernel
func correct(c *correcting, x int) {
	value := c.values[x]
	share := value / float32((portable.Length(value, value)+c.usual)*(1/math.Sqrt2))
	c.out[x] = value + c.added.At(float32((share+1)*(matchedSteps/2)))
}

func (p *Plan) previewPlan() *Plan {
	if p.preview == nil {
		e := &Evaluator{Builder: p.Builder, Layers: p.Preview.Layers, Sea: p.Sea, Estimates: p.Estimates, Anchor: p.Anchor}
		e.Map = p.Preview.Map
		p.preview = e.NewPlan(p.ctx, 0)
	}
	return p.preview
}

// sample returns some of a node's values in order. They have the same places on any grid.
func (p *Plan) sample(n *Node) []float32 {
	const lines, columns = 128, 256
	values := make([]float32, lines*columns)
	p.Pool.Rows(lines, 4*p.out.Width, func(_, from, to int) {
		rows := n.Open()
		for line := from; line < to; line++ {
			row := rows((2*line + 1) * p.out.Height / (2 * lines))
			for column := range columns {
				values[line*columns+column] = row[(2*column+1)*len(row)/(2*columns)]
			}
		}
	})
	slices.Sort(values)
	return values
}

// corrections returns what to add to a value v, at even steps of v / (|v| + usual) from -1 to 1, so that its rank among
// the wanted values is within a share of its rank among its own. Both lists are in order, and equally long.
func corrections(own, wanted []float32, usual float32, allowed float64) []float32 {
	added := make([]float32, matchedSteps+2)
	slack := int(allowed * float64(len(own)))
	for step := 1; step < matchedSteps; step++ {
		share := float32(step-matchedSteps/2) / (matchedSteps / 2)
		value := usual * share / (1 - portable.Abs(float32(share)))
		below, _ := slices.BinarySearch(own, value)
		upTo, _ := slices.BinarySearch(own, math.Nextafter32(value, math.MaxFloat32))
		least, most := below-1-slack, upTo+slack
		switch {
		case least >= 0 && wanted[least] > value:
			added[step] = wanted[least] - value
		case most < len(wanted) && wanted[most] < value:
			added[step] = wanted[most] - value
		}
	}
	return added
}
