package document

import (
	"context"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/gully/gully/internal/job"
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
	d.try(func(s *session) error {
		s.syncRecipe()
		recipe, err := s.recipe().With(recipes.SeedKey, seed)
		if isDone := seed == s.recipe().Get(recipes.SeedKey) && s.moment().Progress() >= 1; err != nil || isDone {
			return err
		}
		if err := s.replaceRecipe("Variation", recipe); err != nil {
			return err
		}
		s.catchUp()
		return nil
	})
}

// Variations runs a take with other seeds, at a small size. It belongs to the goroutine that made it.
type Variations struct {
	engine *sim.Engine
	take   *sim.Checkpoint
}

// NewVariations takes State.Moment.
func NewVariations(options sim.Options, take *sim.Checkpoint) (*Variations, error) {
	engine, err := sim.NewEngine(options)
	return &Variations{engine, take}, err
}

func (v *Variations) Close() { v.engine.Close() }

// Sketch returns the landscape that ChooseSeed would lead to, as it is on a coarse level.
func (v *Variations) Sketch(ctx context.Context, seed string, layers ...string) (_ *sim.Snapshot, err error) {
	in := job.InputOf(v.take)
	if in.Recipe, err = in.Recipe.With(recipes.SeedKey, seed); err != nil {
		return nil, err
	}
	cells := sketchCells
	if !recipes.CoarseToFine(in.Recipe) {
		cells = sketchCells * 3 / 2 // such a run differs with its size, so a larger sketch is more like it
	}
	sizes, err := in.Sizes(cells)
	if err != nil {
		return nil, err
	}
	take, err := in.Revise(v.take)
	if err == nil {
		take, err = take.Resized(sizes.Running)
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
