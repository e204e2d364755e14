package sim

import (
	"maps"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/pyramid"
)

// origin is what a run was started with, and what follows from that.
type origin struct {
	recipe *Recipe
	source *Heightmap
	masks  []Mask

	ground   *ground
	scales   param.Values // with the automatic ones filled in
	sizes    []pyramid.Size
	moreLaps laps
	course   course  // of the recipe, with no regard to the relief
	relief   float64 // of the first level, which is the same at any output size; begin sets it
}

func newOrigin(recipe *Recipe, source *Heightmap, masks []Mask) (*origin, error) {
	g, err := survey(recipe, source)
	if err != nil {
		return nil, err
	}
	if err := checkMasks(recipe, masks); err != nil {
		return nil, err
	}
	scales := maps.Clone(recipe.sections[scalesSection].values)
	pyramid.Resolve(scales, g.side())
	sizes := pyramid.Levels(scales, g.side(), g.values["aspect"], g.size)
	o := &origin{recipe: recipe, source: source, masks: slices.Clone(masks), ground: g, scales: scales, sizes: sizes}
	o.course = newCourse(recipe, o)
	return o, nil
}

// uneroded is the ground that a run began with and what has been sculpted on it, on the grids of the present level and of the last.
// Its values are never changed in place.
type uneroded struct {
	present, last         grid.Map
	presentCoat, lastCoat coat
}

// sample returns that of the first level.
func (o *origin) sample(workers *pool.Pool) uneroded {
	last := o.ground.sample(o.ground.size, workers)
	return uneroded{present: o.sampleLevel(0, last, workers), last: last}
}

func (o *origin) sampleLevel(level int, last grid.Map, workers *pool.Pool) grid.Map {
	if level+1 == len(o.sizes) {
		return last
	}
	return o.ground.sample(o.sizes[level], workers)
}

// with returns the origin with other live values and laps.
func (o *origin) with(recipe *Recipe, more laps) *origin {
	changed := *o
	changed.recipe, changed.moreLaps, changed.scales = recipe, more, maps.Clone(recipe.sections[scalesSection].values)
	changed.scales["feature_size"] = o.scales["feature_size"]
	changed.relief = 0
	changed.course = newCourse(recipe, &changed)
	return &changed
}
