package mask

import (
	"cmp"
	"math"
	"slices"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/surface/gridmath"
	"github.com/gully/gully/internal/surface/water"
)

// Fit is the measures of a whole terrain that rules are fitted to.
type Fit struct {
	Low, High float64 // the metres at an altitude of 0 and 1. Low is above any sea, so that a coast is lowland
	HasSea    bool
	// MeanSlope is that of the land as a tangent, on a grid as coarse as the usual preview's.
	MeanSlope float32
	// Easing is at most 1. Where all the land is steep, only its steepest parts are cliffs.
	Easing float32
}

// fitSamples lie along each side. They have the same places on any grid.
const fitSamples = 96

// eachSample visits cells that are spread evenly over the map.
func (b *Builder) eachSample(visit func(x, y int)) {
	for n := range fitSamples * fitSamples {
		visit((2*(n%fitSamples)+1)*b.Width/(2*fitSamples), (2*(n/fitSamples)+1)*b.Height/(2*fitSamples))
	}
}

func (e *Evaluator) whole() *Evaluator { return cmp.Or(e.Whole, e) }

// seaLevel is -Inf without a sea.
func (e *Evaluator) seaLevel() float64 {
	if e.Sea == nil {
		return math.Inf(-1)
	}
	return *e.Sea
}

// Fit measures the terrain itself, whatever the anchor.
func (e *Evaluator) Fit() Fit {
	e = e.whole()
	return cached(e, "fit", func() (Fit, int) {
		span := e.Range()
		level := e.seaLevel()
		if float32(span.Low) > float32(level) {
			level = math.Inf(-1)
		}
		low, sea := water.Lowland(e.Map, e.Layers[field.Water.Name], span, level)
		fit := Fit{Low: low, High: span.High, HasSea: !math.IsInf(float64(sea), -1)}
		var land []float32
		e.eachSample(func(x, y int) {
			if height := e.Values[y*e.Width+x]; float64(height) > low {
				land = append(land, height)
			}
		})
		if slices.Sort(land); len(land) > 0 { // a percentile keeps one spike from lifting the snow line above the rest
			fit.High = min(fit.High, low+float64(1.1*(float64(land[len(land)*99/100])-low)))
		}
		fit.High = max(fit.High, fit.Low+1e-6)
		fit.MeanSlope = e.meanSlope(max(1, (gridmath.Side(e.Map)+surveySide/2)/surveySide), low)
		fit.Easing = gridmath.Easing(fit.MeanSlope)
		return fit, 0
	})
}

// fitInUse is Fit with the anchor's range and easing.
func (e *Evaluator) fitInUse() Fit {
	fit := e.Fit()
	if e.Anchor != nil {
		fit.Low, fit.High, fit.Easing = e.Anchor.Low, e.Anchor.High, e.Anchor.Easing
	}
	return fit
}

// Fitted returns what the plan's measures are fitted to.
func (p *Plan) Fitted() Fit { return p.fit }

// meanSlope is that of the ground above some metres, between cells a stride to each side. Level ground does not count.
func (b *Builder) meanSlope(stride int, low float64) float32 {
	var sum float32
	var count int
	b.eachSample(func(x, y int) {
		west, east := max(x-stride, 0), min(x+stride, b.Width-1)
		north, south := max(y-stride, 0), min(y+stride, b.Height-1)
		at := func(x, y int) float32 { return b.Values[y*b.Width+x] }
		across := (at(east, y) - at(west, y)) / float32(east-west)
		rise := portable.Length(across, (at(x, south)-at(x, north))/float32(south-north))
		if rise > 0 && float64(at(x, y)) > low {
			sum += rise
			count++
		}
	})
	return sum / float32(max(count, 1)) / float32(b.CellSize)
}

// slopeFactor turns the slopes of some heights into steepness. A finer grid has steeper ones, which this evens out.
func (p *Plan) slopeFactor(on *Builder) float32 {
	own := p.Fit()
	mean := on.meanSlope(1, own.Low)
	if mean == 0 {
		return p.fit.Easing
	}
	return p.fit.Easing * portable.Clamp(own.MeanSlope/mean, 0.5, 1.5)
}

// Shrunk returns the heights and some layers with that many cells along the longer side.
func (e *Evaluator) Shrunk(side int, fields []*field.Field) (grid.Map, map[string][]float32) {
	layers := map[string][]float32{}
	for _, f := range fields {
		if layer := e.Layers[f.Name]; layer != nil {
			layers[f.Name] = e.shrunk(f.Name, layer, side).Values
		}
	}
	return e.shrunk(ofHeight, e.Values, side), layers
}

// shrunk is shrink for the heights or a layer, which it keeps by their name.
func (e *Evaluator) shrunk(name string, values []float32, side int) grid.Map {
	type shrunkMap struct {
		name string
		side int
	}
	if side >= gridmath.Side(e.Map) {
		return gridmath.With(e.Map, values)
	}
	return cachedMap(e, shrunkMap{name, side}, func() grid.Map { return e.shrink(values, e.withSide(side)) })
}
