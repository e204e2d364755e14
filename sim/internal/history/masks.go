package history

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/sim/internal/mask"
	"github.com/gully/gully/sim/internal/recipe"
)

// Mask is an image for one of the masks. sim.Mask documents its fields.
type Mask struct {
	Name   string
	Image  *grid.Map
	Extent grid.Extent
}

// kind is the mask's place in mask.Kinds, or -1.
func (m Mask) kind() int { return slices.Index(mask.Names(), recipe.Fold(m.Name)) }

// checkMasks reports images that are unfit, and those that the recipe names and that are missing.
func checkMasks(r *recipe.Recipe, images []Mask) error {
	names := mask.Names()
	var given [mask.Count]bool
	for _, m := range images {
		kind := m.kind()
		switch {
		case kind < 0:
			return fmt.Errorf("there is no mask %q; use one of %s", m.Name, strings.Join(names, ", "))
		case given[kind]:
			return fmt.Errorf("the %s mask is given twice; pass one", names[kind])
		case m.Image == nil:
			return fmt.Errorf("the %s mask has no image; give it one, or leave it out", names[kind])
		}
		if err := mask.CheckImage(m.Image, m.Extent); err != nil {
			return fmt.Errorf("the %s mask: %w", names[kind], err)
		}
		given[kind] = true
	}
	for kind, name := range names {
		if file := r.Mask(kind).File; file != "" && !given[kind] {
			return fmt.Errorf("the recipe's %s mask is %s; pass its image as a Mask named %q", name, file, name)
		}
	}
	return nil
}

// MaskSources returns each mask's image and rules, in the order of mask.Kinds.
func (o *Origin) MaskSources() []mask.Source {
	sources := make([]mask.Source, mask.Count)
	for kind := range sources {
		sources[kind].Values = o.Recipe.Mask(kind).Values
	}
	for _, m := range o.Masks {
		sources[m.kind()].Image = m.Image
		sources[m.kind()].Extent = m.Extent
	}
	return sources
}

// HasMaskRules reports whether any mask follows the heights.
func (o *Origin) HasMaskRules() bool {
	return slices.ContainsFunc(o.MaskSources(), mask.Source.HasRules)
}

// MaskBuilder returns uneroded heights with all that is needed to work masks out on them.
func (o *Origin) MaskBuilder(heights grid.Map, workers *pool.Pool) mask.Builder {
	g := o.Ground
	return mask.Builder{
		Map: heights, Frame: g.Frame(), Wrap: g.Wraps(), Relief: o.Relief,
		Aspect: g.Aspect(), Seed: g.Seed(), Pool: workers,
	}
}
