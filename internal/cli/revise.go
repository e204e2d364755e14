package cli

import (
	"bytes"
	"slices"

	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

// revise applies the flags to the take, as the editor's controls would. It reads only the files that they name.
func (r *replay) revise() error {
	moment := r.take.Moment
	own := moment.Recipe()
	recipe, err := keeping(own).With(recipes.SizeKey, r.take.Size)
	if err == nil {
		recipe, err = r.change(recipe)
	}
	if err != nil {
		return err
	}
	if size := recipe.Get(recipes.SizeKey); size != r.take.Size {
		r.take.Size, r.toEnd = size, true
	}
	source, masks, err := r.reviseImages(recipe)
	if err != nil {
		return err
	}
	if recipe, err = keepShape(own, withKept(recipe, own), source, masks); err != nil {
		return err
	}
	if recipe, err = recipe.With(recipes.SizeKey, own.Get(recipes.SizeKey)); err != nil {
		return err
	}
	if source == moment.Source() && slices.Equal(masks, moment.Masks()) && bytes.Equal(recipe.TOML(), own.TOML()) {
		return nil
	}
	r.stored = nil
	r.take.Moment, err = moment.Revised(recipe, source, masks...)
	return err
}

// fit gives the take the output size that an export needs.
func (r *replay) fit() error {
	moment := r.take.Moment
	own, err := moment.Recipe().With(recipes.SizeKey, r.take.Size)
	if err != nil {
		return err
	}
	recipe, err := r.to.fit(own, moment.Source(), moment.Masks())
	if err == nil {
		_, err = keepShape(own, recipe, moment.Source(), moment.Masks())
	}
	if err == nil && recipe.Get(recipes.SizeKey) != own.Get(recipes.SizeKey) {
		r.take.Size, r.toEnd = recipe.Get(recipes.SizeKey), true
	}
	return err
}

// reviseImages returns the take's source and masks, with those that the recipe names or has taken away in their place.
func (r *replay) reviseImages(recipe *sim.Recipe) (*sim.Heightmap, []sim.Mask, error) {
	named := withKept(recipe, bareRecipe())
	if err := r.checkReading(r.take.Moment.Recipe(), named, r.path+" holds its own heights"); err != nil {
		return nil, nil, err
	}
	r.to.spare(filesOf(named)...)
	source, err := r.readSource(named)
	if err != nil {
		return nil, nil, err
	}
	moment := r.take.Moment
	if recipe.Get(recipes.SourceKey) == kept {
		source = moment.Source()
	}
	var masks []sim.Mask
	for _, m := range moment.Masks() {
		if recipe.Get(recipes.MaskKey(m.Name)) != kept {
			continue
		}
		if m, err = recipes.CarryMask(m, moment.Recipe(), moment.Source(), named, source); err != nil {
			return nil, nil, err
		}
		masks = append(masks, m)
	}
	read, remarks, err := recipes.LoadMasks(named, source)
	r.remarks = append(r.remarks, remarks...)
	return source, append(masks, read...), err
}

// keepShape takes out an aspect that only repeats the take's own, as --size WxH sets one. Another would slide the strokes over the ground.
func keepShape(own, recipe *sim.Recipe, source *sim.Heightmap, masks []sim.Mask) (*sim.Recipe, error) {
	const key = "terrain.aspect"
	if recipe.Get(key) == own.Get(key) {
		return recipe, nil
	}
	same, _ := recipe.With(key, own.Get(key)) // a recipe has taken it already
	fits, err := sim.Foresee(same, source, masks...)
	if err != nil {
		return nil, err
	}
	if asked, err := sim.Foresee(recipe, source, masks...); err != nil || asked.Width != fits.Width || asked.Height != fits.Height {
		return nil, usagef("a project keeps its shape, which is %dx%d at this size; give one number, as in --size %d", fits.Width, fits.Height, max(fits.Width, fits.Height))
	}
	return same, nil
}
