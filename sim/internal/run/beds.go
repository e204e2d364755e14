package run

import (
	"slices"
	"sync"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/rowmath"
	"github.com/gully/gully/sim/internal/mask"
	"github.com/gully/gully/sim/internal/paint"
	"github.com/gully/gully/sim/internal/pyramid"
)

// bedsOn returns the strata of the regions that have their own, and then those of the rest of the map. uplift is the
// metres so far, where that is full.
func bedsOn(cells *mask.Builder, p paint.Painter, uplift float64) (all []mask.Beds) {
	o := p.Origin
	if !o.Recipe.HasStrata() {
		return nil
	}
	size := pyramid.Size{Width: cells.Width, Height: cells.Height}
	uneroded := sync.OnceValue(func() grid.Map {
		if !o.HasMaskRules() {
			m := cells.Map
			m.Values = make([]float32, m.Width*m.Height)
			return m
		}
		return p.PaintPending(&paint.Uneroded{Map: o.Ground.Sample(size, p.Pool)})
	})
	first := sync.OnceValue(func() grid.Map { return o.Ground.Sample(o.Sizes[0], p.Pool) })
	var risen []float32
	if uplift != 0 {
		risen = risenOn(uneroded(), p, uplift)
	}

	// A later region lies over an earlier one, and one without strata of its own has the recipe's.
	uncovered := slices.Repeat([]float32{1}, size.Width*size.Height)
	usual := mask.Beds{Values: o.Recipe.Strata().Values, Relief: o.Relief, Risen: risen}
	for _, region := range slices.Backward(o.Recipe.Regions()) {
		if !region.Enabled() {
			continue
		}
		share := region.Object().Cover(o.Ground.Grid(size, p.Pool))
		rowmath.Multiply(share, share, uncovered)
		rowmath.AddScaled(uncovered, uncovered, share, -1)
		values, isOwn := o.Recipe.StrataIn(region.Name)
		if !isOwn {
			continue
		}
		if usual.Share == nil {
			usual.Share = slices.Repeat([]float32{1}, len(share))
		}
		rowmath.AddScaled(usual.Share, usual.Share, share, -1)
		if values["contrast"] > 0 {
			relief := reliefIn(region, o, first(), p.Pool)
			all = append(all, mask.Beds{Values: values, Relief: relief, Share: share, Risen: risen})
		}
	}
	if usual.Values["contrast"] == 0 {
		return all
	}
	if name := o.StrataMask().Name; name != "" {
		white := p.Evaluator(uneroded()).Masks(name)[name]
		if usual.Share != nil {
			rowmath.Multiply(white, white, usual.Share)
		}
		usual.Share = white
	}
	return append(all, usual)
}

// risenOn is the metres that each cell has risen, under the uplift mask and the lock.
func risenOn(uneroded grid.Map, p paint.Painter, uplift float64) []float32 {
	risen := slices.Repeat([]float32{float32(uplift)}, len(uneroded.Values))
	var masks paint.Masks
	if white := p.MaskLayer(mask.Uplift, &masks, uneroded); white != nil {
		rowmath.Multiply(risen, risen, white)
	}
	for i, locked := range p.MaskLayer(mask.Lock, &masks, uneroded) {
		risen[i] *= 1 - locked
	}
	return risen
}
