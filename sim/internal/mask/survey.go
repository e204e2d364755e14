package mask

import (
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
		rowmath.AddScaled(depths, far.Values, s.Values, -1)
		rowmath.Scale(depths, depths, 0, far.perMetre)
		rowmath.Clamp(depths, -deepest, deepest)
		return gridmath.With(s.Map, depths)
	})
}

// hollows adds the gullies to the basins. They come from the plan's own heights, and so have all their detail.
func (p *Plan) hollows() *Node {
	near := p.surroundings(1.0 / 300)
	return p.Derive(func(out []float32, in [][]float32) {
		rowmath.AddScaled(out, in[0], in[1], -1)
		rowmath.Scale(out, out, 0, near.perMetre)
		rowmath.Clamp(out, -deepest, deepest)
		rowmath.Mix(out, out, in[2], 0.45)
	}, p.stretch(sheetOf(near.Map), sloping), p.node(measure{of: ofHeight}), p.stretch(sheetOf(p.basins()), straight))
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
	perMetre := float32(60 / s.side())
	for i, amount := range e.surveyedFlow().Values {
		wet[i] = portable.Least(portable.Log2(1+float32(portable.Greatest(amount, 0)*perMetre))/9, 1.2)
	}
	banks, _ := s.around(wet, 1.0/150)
	banks, _ = s.around(banks, 1.0/150)
	rowmath.Scale(banks, banks, -0.1, 3)
	rowmath.Clamp(banks, 0, 1)
	rowmath.Mix(banks, banks, wet, 0.45)
	rowmath.Clamp(banks, 0, 1)
	return gridmath.With(s.Map, banks)
}

// halfLoose is the depth of sediment whose looseness is a half, as a share of the longer side.
const halfLoose = 1.0 / 2500

// looseness follows the sediment. Without any, it takes the level floors of basins to be loose.
func (e *Evaluator) looseness() grid.Map {
	return cachedMap(e, ofLooseness, func() grid.Map {
		s := e.survey()
		loose := s.newMap()
		if sediment := e.surveyed(field.Sediment); sediment != nil {
			for i, depth := range sediment {
				depth = portable.Greatest(depth, 0)
				loose[i] = depth / (depth + float32(halfLoose*s.side()))
			}
			return gridmath.With(s.Map, loose)
		}
		east, south := s.gradient(0)
		for i, basin := range e.basins().Values {
			loose[i] = portable.Ease(0.75 + float32(0.5*basin) - float32(3*length(east[i], south[i])))
		}
		return gridmath.With(s.Map, loose)
	})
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
	for i, share := range loose.Values {
		depths[i] = float32(halfLoose*e.side()) * share / (1.2 - share)
	}
	return gridmath.With(loose, depths)
}

// uphill is the mean gradient at two places up the slope from each cell of the survey.
func (e *Evaluator) uphill() grid.Map {
	s := e.survey()
	east, south := s.fill(s.sheetBy(s.riseEast).open), s.fill(s.sheetBy(s.riseSouth).open)
	slopes, above := s.newMap(), s.newMap()
	rowmath.Length(slopes, east, south)
	stride := max(1, float32(gridmath.Side(s.Map))/170) // cells to each place
	const bias = 1 << 10                                // keeps a place positive, so that it is rounded down
	s.Pool.Rows(s.Height, s.Width, func(_, from, to int) {
		for y := from; y < to; y++ {
			for x := range s.Width {
				i := y*s.Width + x
				step := stride / (slopes[i] + 0.01)
				dx, dy := float32(east[i]*step), float32(south[i]*step)
				at := func(dx, dy float32) float32 {
					column := s.foldCell(x+int(dx+bias+0.5)-bias, s.Width)
					return slopes[s.foldCell(y+int(dy+bias+0.5)-bias, s.Height)*s.Width+column]
				}
				above[i] = (at(dx, dy) + at(dx+dx, dy+dy)) / 2
			}
		}
	})
	return gridmath.With(s.Map, above)
}
