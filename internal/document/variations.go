package document

import (
	"context"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

const (
	sketchCells = 128 // the fewest along the longer side in which a thumbnail shows valleys
	seeds       = 1_000_000
)

// MoreSeeds appends random seeds that the list does not have yet.
func MoreSeeds(list []string, count int) []string {
	for want := len(list) + count; len(list) < want; {
		if seed := strconv.Itoa(rand.IntN(seeds)); !slices.Contains(list, seed) {
			list = append(list, seed)
		}
	}
	return list
}

// ChooseSeed runs the present take to its end with another seed, as one undo.
func (d *Document) ChooseSeed(seed string) {
	d.do(func(s *session) {
		s.followRecipe()
		recipe, err := s.recipe.With(recipes.SeedKey, seed)
		done := seed == s.recipe.Get(recipes.SeedKey) && s.playhead().Progress() >= 1
		if !s.failed(err) && !done && s.replace("Variation", recipe) {
			s.catchUp()
		}
	})
}

// Variations runs a take with other seeds, at a small size. Like an engine, it belongs to the goroutine that made it.
type Variations struct {
	engine *sim.Engine
	take   *sim.Checkpoint
}

// NewVariations takes State.Moment.
func NewVariations(options sim.Options, take *sim.Checkpoint) (*Variations, error) {
	engine, err := sim.NewEngine(options)
	return &Variations{engine, take}, err
}

// Close frees the engine.
func (v *Variations) Close() { v.engine.Close() }

// Sketch returns the landscape that ChooseSeed would lead to, as it is on a coarse level.
func (v *Variations) Sketch(ctx context.Context, seed string, layers ...string) (*sim.Snapshot, error) {
	recipe, err := v.take.Recipe().With(recipes.SeedKey, seed)
	if err != nil {
		return nil, err
	}
	source, masks, cells := v.take.Source(), v.take.Masks(), sketchCells
	if !recipes.CoarseToFine(recipe) {
		cells = sketchCells * 3 / 2 // no size is a step on the way, so a little more is a little nearer
	}
	sizes, err := sizesOf(recipe, source, masks, cells)
	if err != nil {
		return nil, err
	}
	take, err := v.take.Revised(recipe, source, masks...)
	if err == nil {
		take, err = take.Resized(sizes.running)
	}
	if err == nil {
		err = v.engine.Restore(ctx, take)
	}
	if err == nil {
		err = v.engine.Advance(ctx, 1)
	}
	if err != nil {
		return nil, err
	}
	return v.engine.Snapshot(layers...)
}
