package mask

import (
	"image"
	"slices"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/rowmath"
	"github.com/gully/gully/internal/surface/gridmath"
	"github.com/gully/gully/internal/surface/water"
)

// The broad measures are surveyed on a grid no finer than the usual preview, so a build has the same.
const surveySide = 512

// survey returns the heights on that grid. A draft has half the cells of its own along a side.
func (e *Evaluator) survey() *Builder {
	side := min(gridmath.Side(e.Map), surveySide)
	if e.IsDraft {
		side = max((side+1)/2, min(side, 64))
	}
	small := e.Builder
	small.Map = e.whole().shrunk(ofHeight, e.whole().Values, side)
	return &small
}

// recorded returns a layer, or nil if there is none or no process has added to it.
func (e *Evaluator) recorded(f *field.Field) []float32 {
	if layer := e.Layers[f.Name]; slices.ContainsFunc(layer, func(value float32) bool { return value != 0 }) {
		return layer
	}
	return nil
}

// surveyed is recorded on the survey's grid.
func (e *Evaluator) surveyed(f *field.Field) []float32 {
	if layer := e.whole().recorded(f); layer != nil {
		return e.whole().shrunk(f.Name, layer, gridmath.Side(e.survey().Map)).Values
	}
	return nil
}

// around returns the mean of the square around each cell, and how many cells that reaches: a share of the longer side.
func (b *Builder) around(values []float32, share float64) (mean []float32, radius int) {
	radius = max(1, int(share*float64(gridmath.Side(b.Map))))
	if !b.Wrap {
		return gridmath.Blur(values, b.Width, radius, b.Pool), radius
	}
	mean = slices.Clone(values)
	b.Blur(mean, float64(radius*(radius+1))/3)
	return mean, radius
}

// surroundings are the heights around each cell, and what a depth below those counts for: about 1 in a marked valley.
type surroundings struct {
	grid.Map
	perMetre float32
}

// deepest bounds a depth that is counted so.
const deepest = 1.5

func (e *Evaluator) surroundings(share float64) surroundings {
	type reach float64
	return cached(e, reach(share), func() (surroundings, int) {
		s := e.survey()
		mean, radius := s.around(s.Values, share)
		usualFall := float32(radius) * float32(s.CellSize) * max(e.Fit().MeanSlope, 0.1)
		return surroundings{gridmath.With(s.Map, mean), 3.5 / usualFall}, 4 * len(mean)
	})
}

// basins is how far the survey lies below the ground further off.
func (e *Evaluator) basins() grid.Map {
	return cachedMap(e, "basins", func() grid.Map {
		s, far := e.survey(), e.surroundings(1.0/50)
		depths := s.newMap()
		rowmath.Difference(depths, far.Values, s.Values, far.perMetre)
		rowmath.Clamp(depths, -deepest, deepest)
		return gridmath.With(s.Map, depths)
	})
}

// hollows adds the gullies to the basins. They come from the plan's own heights, and so have all their detail.
func (p *Plan) hollows() *Node {
	near := p.surroundings(1.0 / 300)
	return p.Derive(func(out []float32, in [][]float32) {
		measureHollowRow(&hollowing{out, in[0], in[1], in[2], near.perMetre}, 0, len(out))
	}, p.stretch(sheetOf(near.Map), sloping), p.node(measure{of: ofHeight}), p.stretch(sheetOf(p.basins()), straight))
}

type hollowing struct {
	out, near, heights, basins []float32
	perMetre                   float32
}

//gully:kernel
func measureHollow(h *hollowing, x int) {
	h.out[x] = portable.Mix(portable.Clamp((h.near[x]-h.heights[x])*h.perMetre, -deepest, deepest), h.basins[x], 0.45)
}

// layerScaling turns a layer into a measure, or back.
type layerScaling struct {
	out, in []float32
	scale   float32
}

// surveyedFlow is the run's, or else an estimate.
func (e *Evaluator) surveyedFlow() grid.Map {
	s := e.survey()
	if flow := e.surveyed(field.Flow); flow != nil {
		return gridmath.With(s.Map, flow)
	}
	return cachedMap(e, "estimated flow", func() grid.Map {
		return gridmath.With(s.Map, water.EstimateFlow(e.whole().top(gridmath.Side(s.Map)), e.Wrap))
	})
}

// dampness is the logarithm of the flow, and that again as it spreads over the banks.
func (e *Evaluator) dampness() grid.Map {
	s := e.survey()
	wet := s.newMap()
	measureWetnessRow(&layerScaling{wet, e.surveyedFlow().Values, float32(60 / s.side())}, 0, len(wet))
	banks, _ := s.around(wet, 1.0/150)
	banks, _ = s.around(banks, 1.0/150)
	rowmath.Scale(banks, banks, -0.1, 3)
	rowmath.Clamp(banks, 0, 1)
	rowmath.Mix(banks, banks, wet, 0.45)
	rowmath.Clamp(banks, 0, 1)
	return gridmath.With(s.Map, banks)
}

//gully:kernel
func measureWetness(l *layerScaling, i int) {
	l.out[i] = portable.Least(portable.Log2(1+float32(portable.Greatest(l.in[i], 0)*l.scale))/9, 1.2)
}

// halfLoose is the depth of sediment whose looseness is a half, as a share of the longer side.
const halfLoose = 1.0 / 2500

// looseness follows the sediment. Without any, it takes the level floors of basins to be loose.
func (e *Evaluator) looseness() grid.Map {
	return cachedMap(e, ofLooseness, func() grid.Map {
		s := e.survey()
		loose := s.newMap()
		if sediment := e.surveyed(field.Sediment); sediment != nil {
			measureLoosenessRow(&layerScaling{loose, sediment, float32(halfLoose * s.side())}, 0, len(loose))
			return gridmath.With(s.Map, loose)
		}
		east, south := s.gradient(0)
		guessLoosenessRow(&basinFloors{gradients{loose, east, south}, e.basins().Values}, 0, len(loose))
		return gridmath.With(s.Map, loose)
	})
}

//gully:kernel
func measureLooseness(l *layerScaling, i int) {
	depth := portable.Greatest(l.in[i], 0)
	l.out[i] = depth / (depth + l.scale)
}

type basinFloors struct {
	gradients
	basins []float32
}

//gully:kernel
func guessLooseness(b *basinFloors, i int) {
	b.out[i] = portable.Ease(0.75 + float32(0.5*b.basins[i]) - float32(3*portable.Length(b.east[i], b.south[i])))
}

// estimate stands in for the flow or the sediment, on the evaluator's grid.
func (e *Evaluator) estimate(f *field.Field) []float32 {
	if e.estimates[f] == nil {
		m := e.surveyedFlow
		if f == field.Sediment {
			m = e.estimatedSediment
		}
		if e.estimates == nil {
			e.estimates = map[*field.Field][]float32{}
		}
		e.estimates[f] = cachedMap(e, f, func() grid.Map {
			return gridmath.With(e.Map, e.fill(e.stretched(sheetOf(m()), straight)))
		}).Values
	}
	return e.estimates[f]
}

func (e *Evaluator) estimatedSediment() grid.Map {
	loose := e.looseness()
	depths := make([]float32, len(loose.Values))
	guessSedimentRow(&layerScaling{depths, loose.Values, float32(halfLoose * e.side())}, 0, len(depths))
	return gridmath.With(loose, depths)
}

//gully:kernel
func guessSediment(l *layerScaling, i int) { l.out[i] = l.scale * l.in[i] / (1.2 - l.in[i]) }

// uphill is the mean gradient at two places up the slope from each cell of the survey.
func (e *Evaluator) uphill() grid.Map {
	s := e.survey()
	east, south := s.fill(s.sheetBy(s.riseEast).open), s.fill(s.sheetBy(s.riseSouth).open)
	c := &climbing{
		gradients: gradients{s.newMap(), east, south}, slopes: s.newMap(),
		width: s.Width, height: s.Height, wraps: s.Wrap, stride: max(1, float32(gridmath.Side(s.Map))/170),
	}
	rowmath.Length(c.slopes, east, south)
	climbKernel.Share(s.Pool, c, image.Rect(0, 0, s.Width, s.Height))
	return gridmath.With(s.Map, c.out)
}

type climbing struct {
	gradients
	slopes        []float32
	width, height int
	wraps         bool
	stride        float32 // cells to each place
}

//gully:kernel
func climb(c *climbing, x, y int) {
	i := y*c.width + x
	step := c.stride / (c.slopes[i] + 0.01)
	dx, dy := float32(c.east[i]*step), float32(c.south[i]*step)
	c.out[i] = (c.slopeAt(x, y, dx, dy) + c.slopeAt(x, y, dx+dx, dy+dy)) / 2
}

// slopeAt is that of the cell which is nearest to an offset from another.
func (c *climbing) slopeAt(x, y int, dx, dy float32) float32 {
	const bias = 1 << 10 // keeps an offset positive, so that it is rounded down
	column := foldCell(x+int(dx+bias+0.5)-bias, c.width, c.wraps)
	return c.slopes[foldCell(y+int(dy+bias+0.5)-bias, c.height, c.wraps)*c.width+column]
}
