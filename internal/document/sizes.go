package document

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

const (
	// DefaultPreview is the cells along a preview's longer side.
	DefaultPreview = 512
	// FullPreview is the preview size that always runs at the output size.
	FullPreview = grid.MaxSide
)

// PreviewSizes are levels of every run from coarse to fine, so that a build can carry on from them.
var PreviewSizes = []int{256, DefaultPreview, 1024, FullPreview}

// OutputSizes are those that game engines ask for.
var OutputSizes = []int{256, 505, 512, 513, 1009, 1024, 1025, 2017, 2048, 2049, 4033, 4096, 4097, 8129, 8192}

// Sizes are in cells.
type Sizes struct {
	Width, Height int // of the output
	Preview       int // along the longer side, as it was chosen
	running       int // and as it has turned out
}

// Output is the cells along the output's longer side.
func (z Sizes) Output() int { return max(z.Width, z.Height) }

// Reduced reports whether the preview is smaller than the output.
func (z Sizes) Reduced() bool { return z.running != z.Output() }

// sizesOf settles the size at which a recipe is previewed.
func sizesOf(recipe *sim.Recipe, source *sim.Heightmap, masks []sim.Mask, preview int) (Sizes, error) {
	forecast, err := sim.Foresee(recipe, source, masks...)
	if err != nil {
		return Sizes{}, err
	}
	z := Sizes{Width: forecast.Width, Height: forecast.Height, Preview: preview}
	z.running = z.Output()
	if recipes.CoarseToFine(recipe) {
		// Small features can make the first level finer than the preview that was asked for.
		if i := slices.IndexFunc(forecast.Levels, func(level int) bool { return level >= preview }); i >= 0 {
			z.running = forecast.Levels[i]
		}
	} else if float64(preview)*math.Sqrt2 < float64(z.running) {
		z.running = preview
	}
	if z.Reduced() {
		if _, err := sim.Foresee(sized(recipe, z.running), source, masks...); err != nil {
			z.running = z.Output() // a narrow strip has no smaller grid
		}
	}
	return z, nil
}

// sized takes a size that the engine has accepted.
func sized(recipe *sim.Recipe, size int) *sim.Recipe {
	recipe, _ = recipe.With(recipes.SizeKey, strconv.Itoa(size))
	return recipe
}

// withWidth gives noise a width in place of a cell size, so that it covers the same ground at every size.
func withWidth(recipe *sim.Recipe, masks []sim.Mask) (*sim.Recipe, error) {
	cell, isSet := recipes.Number(recipe, recipes.CellKey)
	if !isSet || recipe.Get(recipes.SourceKey) != "" {
		return recipe, nil
	}
	forecast, err := sim.Foresee(recipe, nil, masks...)
	if err != nil {
		return nil, err
	}
	return recipe.With(recipes.WidthKey, fmt.Sprint(cell*float64(forecast.Width)))
}

// SetPreview takes one of PreviewSizes. Like a new output size, it keeps the run's edits.
func (d *Document) SetPreview(size int) {
	d.do(func(s *session) {
		if size != s.sizes.Preview {
			s.failed(s.resize("Preview size", s.recipe, size))
		}
	})
}

// resize takes a recipe that differs from the present one in its size at most.
func (s *session) resize(label string, recipe *sim.Recipe, preview int) error {
	sizes, err := sizesOf(recipe, s.source, s.masks, preview)
	if err != nil {
		return err
	}
	before := s.mark(label)
	if sizes.running != s.sizes.running {
		if err := s.checkRoom(recipe, s.source, s.masks, sizes); err != nil {
			return err
		}
		moment, err := s.playhead().Resized(sizes.running)
		if err != nil {
			return err
		}
		finished := before.moment.Progress() >= 1
		s.seek(moment, nil, patience)
		if finished {
			s.catchUp()
		}
	}
	s.recipe, s.sizes, s.tried = recipe, sizes, tried{}
	s.remember(before)
	return nil
}
