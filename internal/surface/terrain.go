// Package surface works out what the ground of a snapshot looks like before it is lit: its materials and its water.
// The renderer lights that, and an export writes it as a [Texture].
package surface

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/internal/rowmath"
	"github.com/gully/gully/internal/surface/gridmath"
	"github.com/gully/gully/internal/surface/water"
	"github.com/gully/gully/sim"
)

// Layers names those of a snapshot that materials follow. Without them they are estimated from the heights.
func Layers() []string { return []string{field.Flow.Name, field.Sediment.Name} }

// Terrain is a snapshot, with what is worked out from it on first use.
type Terrain struct {
	Snapshot *sim.Snapshot
	Layer    func(name string) []float32 // laid out as Ground is
	Ground   grid.Map
	Water    []float32       // the depth over each cell; nil if all is dry
	Top      func() grid.Map // the heights of the ground or the water, whichever is higher
	Land     func() Land

	anchor *Terrain
}

// Land is the measures of a terrain that its light and its water are fitted to.
type Land struct {
	Low, High float64 // the metres at the ends of a plain palette. Low is above any sea
	Sea       float32 // any surface below these metres is the sea's; -Inf if there is none
	FlatSea   bool    // whether the heights hold the sea's surface, and not its bed
	Easing    float32 // as gridmath has it
}

// New takes the heights that colours are fitted to. If anchor is not nil, they are fitted to that terrain.
func New(snapshot *sim.Snapshot, span grid.Range, anchor *Terrain) *Terrain {
	t := &Terrain{
		Snapshot: snapshot, Layer: snapshot.Layer, Ground: grid.Map(snapshot.Heightmap()),
		Water: snapshot.Layer(field.Water.Name),
	}
	t.anchor = cmp.Or(anchor, t)
	t.Top = sync.OnceValue(t.addWater)
	t.Land = sync.OnceValue(func() Land { return t.measureLand(span) })
	return t
}

// Side is the cells along the longer side.
func (t *Terrain) Side() int { return gridmath.Side(t.Ground) }

// Recorded returns a layer, or nil if there is none or no process has added to it.
func (t *Terrain) Recorded(name string) []float32 {
	if layer := t.Layer(name); slices.ContainsFunc(layer, func(value float32) bool { return value != 0 }) {
		return layer
	}
	return nil
}

func (t *Terrain) addWater() grid.Map {
	if t.Water == nil {
		return t.Ground
	}
	top := make([]float32, len(t.Water))
	rowmath.AddScaled(top, t.Ground.Values, t.Water, 1)
	return gridmath.With(t.Ground, top)
}

// WithSeaBed is the water of a terrain that has some, as it is drawn.
func (t *Terrain) WithSeaBed() water.Cells {
	cells := water.Cells{Ground: t.Ground, Surface: t.Top(), Depths: t.Water, FlatSea: t.Land().FlatSea}
	return cells.WithSeaBed(float32(t.Snapshot.SeaLevel()))
}

// Resample returns the top and the water with that many texels along the longer side. The water is nil if all is dry.
func (t *Terrain) Resample(ctx context.Context, side int, workers *pool.Pool) (grid.Map, *water.Map) {
	if t.Water == nil {
		return gridmath.Resample(ctx, t.Ground, side, workers), nil
	}
	return t.WithSeaBed().Resample(ctx, side, workers)
}

// Shrink averages a map of the terrain down to that many cells along the longer side. It is quick and rough.
func (t *Terrain) Shrink(m grid.Map, side int, workers *pool.Pool) grid.Map {
	if side == gridmath.Side(m) {
		return m
	}
	out := gridmath.Blank(t.Ground, side)
	return gridmath.With(out, gridmath.Average(m, out.Width, out.Height, workers))
}

func (t *Terrain) measureLand(span grid.Range) Land {
	l := Land{High: span.High, Easing: gridmath.Easing(gridmath.MeanSlope(t.Top()))}
	level := t.Snapshot.SeaLevel()
	l.Low, l.Sea = water.Lowland(t.Ground, t.Water, span, level)
	l.FlatSea = !math.IsInf(level, -1) && water.IsSeaFlat(t.Ground, float32(level))
	if t.anchor != t {
		fitted := t.anchor.Land()
		l.Low, l.High, l.Easing = fitted.Low, fitted.High, fitted.Easing
	}
	return l
}
