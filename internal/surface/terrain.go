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
	"github.com/gully/gully/internal/surface/gridmath"
	"github.com/gully/gully/internal/surface/material"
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
	Land     func() material.Land

	landscape *material.Palette
	anchor    *Terrain
}

// New takes the palette of the materials. If that is nil there are none, and colours are fitted to span in place of
// the terrain's own range. If anchor is not nil, colours are fitted to that terrain.
func New(snapshot *sim.Snapshot, landscape *material.Palette, span grid.Range, anchor *Terrain) *Terrain {
	t := &Terrain{
		Snapshot: snapshot, Layer: snapshot.Layer, Ground: grid.Map(snapshot.Heightmap()),
		Water: snapshot.Layer(field.Water.Name), landscape: landscape,
	}
	t.anchor = cmp.Or(anchor, t)
	t.Top = sync.OnceValue(t.addWater)
	t.Land = sync.OnceValue(func() material.Land { return t.measureLand(span) })
	return t
}

// Side is the cells along the longer side.
func (t *Terrain) Side() int { return gridmath.Side(t.Ground) }

// halved is the longer side, halved until it is within a limit.
func (t *Terrain) halved(limit int) int {
	side := t.Side()
	for side > limit {
		side = (side + 1) / 2
	}
	return side
}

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
	for i, depth := range t.Water {
		top[i] = t.Ground.Values[i] + depth
	}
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

// measureLand gives a landscape the terrain's own range, so that its peaks keep their snow as they wear down.
func (t *Terrain) measureLand(span grid.Range) material.Land {
	l := material.Land{Low: span.Low, High: span.High, Sea: float32(math.Inf(-1)), Cells: t.Side()}
	l.MeanSlope = gridmath.MeanSlope(t.Top())
	l.SlopeScale = 1 / max(1, 0.3+0.7*l.MeanSlope/material.TypicalSlope)
	if t.landscape != nil {
		l.Low, l.High = t.Snapshot.Range()
	}
	hiding := water.HidingDepth(t.Ground.CellSize)
	if level := t.Snapshot.SeaLevel(); !math.IsInf(level, -1) {
		l.Sea = float32(level) + hiding
		l.FlatSea = water.IsSeaFlat(t.Ground, float32(level))
		if level < l.High {
			l.Low = max(l.Low, level)
		}
	} else if t.Water != nil { // deep water that is lower than all the land looks like a sea too
		bed, _ := t.Snapshot.Range()
		if lowest := t.Top().Range().Low; lowest > bed && lowest < l.High {
			l.Low = max(l.Low, lowest)
			if float32(lowest-bed) > hiding {
				l.Sea = float32(lowest) + hiding
			}
		}
	}
	if t.landscape != nil {
		// A percentile keeps one spike from lifting the snow line above all the rest.
		isLand := func(height float32) (float32, bool) { return height, float64(height) >= l.Low }
		if high := gridmath.Percentile(t.Ground.Values, 99, isLand); high > l.Low {
			l.High = min(l.High, l.Low+1.1*(high-l.Low))
		}
	}
	if t.anchor != t {
		fitted := t.anchor.Land()
		l.Low = fitted.Low
		l.High = fitted.High
		l.SlopeScale = fitted.SlopeScale
	}
	return l
}
