package run

import (
	"math"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/cliff"
	"github.com/gully/gully/sim/internal/history"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/recipe"
	"github.com/gully/gully/sim/internal/schedule"
	"github.com/gully/gully/sim/internal/terrain"
)

// regions lists those that are shown and have stages of their own.
func (r *Run) regions() []recipe.Section {
	return slices.DeleteFunc(r.Moment.Recipe.Regions(), func(s recipe.Section) bool { return !s.Enabled() })
}

// regionGoesOn reports whether the region of the latest round, or the ground outside all regions, has another from a
// position on. Its last round of a run's level is not held, as it would not be on a map of its own.
func (r *Run) regionGoesOn(next schedule.Position) bool {
	at := r.Moment.At
	return next.Pass != at.Pass || slices.ContainsFunc(r.Moment.Schedule[at.Level].Blocks[next.Block:],
		func(b schedule.Block) bool { return b.Region == r.block().Region && b.RoundCost() > 0 })
}

// regionShare is the part that a region has in each cell of the terrain, or with "" the part that none has. The parts add
// up to 1. It is nil if there are no regions.
func (r *Run) regionShare(name string) []uint8 {
	regions := r.regions()
	if len(regions) == 0 {
		return nil
	}
	g := r.levelGrid()
	var share []float32
	if first := slices.IndexFunc(regions, func(s recipe.Section) bool { return s.Name == name }); first >= 0 {
		share = regions[first].Object().Cover(g)
		regions = regions[first+1:]
	} else {
		share = slices.Repeat([]float32{1}, g.Width*g.Height)
	}
	for _, over := range regions {
		for i, white := range over.Object().Cover(g) {
			share[i] *= 1 - white
		}
	}
	return r.maskBuilder().Levels(share)
}

// regionStrata returns the beds of a region, if it has its own. They are spaced to suit the region's relief.
func (r *Run) regionStrata(name string) (_ *terrain.Strata, isOwn bool) {
	values, isOwn := r.Moment.Recipe.StrataIn(name)
	if !isOwn {
		return nil, false
	}
	o := r.origin()
	first := r.samples.first
	if !r.samples.isFor(o) {
		first = o.Ground.Sample(o.Sizes[0], r.pool())
	}
	region, _ := r.Moment.Recipe.Section(name)
	on := r.maskBuilder()
	on.Relief = reliefIn(region, o, first, r.pool())
	return on.Strata(values), true
}

// reliefIn is that of a region on the first level's ground, in metres.
func reliefIn(region recipe.Section, o *history.Origin, first grid.Map, workers *pool.Pool) float64 {
	span := grid.Range{Low: math.Inf(1), High: math.Inf(-1)}
	for i, white := range region.Object().Cover(o.Ground.Grid(o.Sizes[0], workers)) {
		if height := float64(first.Values[i]); white >= 0.5 {
			span = span.Union(grid.Range{Low: height, High: height})
		}
	}
	return max(span.High-span.Low, 0)
}

// roughness is that of the scales in each cell of the terrain, or nil if no region has another.
func (r *Run) roughness() (all []float32) {
	usual := r.Moment.Recipe.Scales().Values["roughness"]
	for _, region := range r.regions() {
		own := r.Moment.Recipe.ScalesIn(region.Name)["roughness"]
		if all == nil && own == usual {
			continue
		}
		if all == nil {
			all = slices.Repeat([]float32{float32(usual)}, r.terrain.Width*r.terrain.Height)
		}
		for i, white := range region.Object().Cover(r.levelGrid()) {
			all[i] = portable.Mix(all[i], float32(own), white)
		}
	}
	return all
}

// hasCliffs reports whether the hard beds of strata can stand as cliffs of one cell.
func hasCliffs(strata param.Values) bool { return strata["contrast"] >= 0.25 }

// straightenLocalCliffs straightens them where only a part of the map has them. If all of it has, it only reports that.
func (r *Run) straightenLocalCliffs() (allOver bool) {
	strata := r.Moment.Recipe.Strata()
	regions := r.regions()
	masked := strata.Texts[recipe.MaskKey]
	if len(regions) == 0 && masked == "" {
		return hasCliffs(strata.Values)
	}
	var freedom []uint8
	for _, region := range append(regions, recipe.Section{}) {
		values, isOwn := r.Moment.Recipe.StrataIn(region.Name)
		if !hasCliffs(values) {
			continue
		}
		share := r.regionShare(region.Name)
		if !isOwn && masked != "" {
			share = product(share, r.maskBuilder().Levels(r.maskOnUneroded(masked)))
		}
		for i, level := range freedom {
			share[i] = uint8(min(int(share[i])+int(level), terrain.White))
		}
		freedom = share
	}
	if freedom != nil {
		r.terrain.Restrict(terrain.Restriction{Freedom: freedom, Leeway: r.maskBuilder().GreyLeeway()})
		cliff.Straighten(r.terrain)
		r.terrain.Unrestrict()
	}
	return false
}
