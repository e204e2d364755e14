package job

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

// revise applies the spec's changes to the take, as the editor's controls would. It reads only files that they name.
func (r *replay) revise() error {
	own := InputOf(r.take.Checkpoint)
	r.spec.stored = own.Source
	recipe, err := r.spec.held.hold(own.Recipe, "")
	if err == nil {
		recipe, err = recipe.With(recipes.SizeKey, r.take.Size)
	}
	if err == nil {
		recipe, err = r.spec.change(recipe)
	}
	if err != nil {
		return err
	}
	r.setSize(recipe.Get(recipes.SizeKey))
	in, err := r.spec.replaceImages(own, recipe)
	if err != nil {
		return err
	}
	if in, err = keepShape(own, in); err != nil {
		return err
	}
	if in, err = in.WithSize(own.Recipe.Get(recipes.SizeKey)); err != nil {
		return err
	}
	sameImages := in.Source == own.Source && len(in.Masks) == len(own.Masks) &&
		!slices.ContainsFunc(in.Masks, func(m sim.Mask) bool { return !slices.Contains(own.Masks, m) })
	if sameImages && bytes.Equal(in.Recipe.TOML(), own.Recipe.TOML()) {
		return nil
	}
	r.stored = nil
	r.take.Checkpoint, err = in.Revise(r.take.Checkpoint)
	return err
}

// setSize gives the take an output size. A new one makes it a build.
func (r *replay) setSize(size string) {
	r.toEnd = r.toEnd || size != r.take.Size
	r.take.Size = size
}

// fit gives the take the output size that an export needs.
func (r *replay) fit() error {
	own, err := InputOf(r.take.Checkpoint).WithSize(r.take.Size)
	if err != nil {
		return err
	}
	fitted, err := r.spec.fit(own)
	if err != nil {
		return err
	}
	if size := fitted.Recipe.Get(recipes.SizeKey); size != own.Recipe.Get(recipes.SizeKey) {
		r.setSize(size)
	}
	_, err = keepShape(own, fitted)
	return err
}

// replaceImages returns the input for a changed recipe, with own's images where their files are unchanged.
func (s *Spec) replaceImages(own Input, changed *sim.Recipe) (Input, error) {
	recipe, remarks, err := s.held.release(changed)
	if err != nil {
		return Input{}, err
	}
	named := recipe // has only the files that the changes name
	for _, key := range recipes.FileKeys(changed) {
		if s.held.isStored(changed.Get(key)) {
			named, _ = named.With(key, "") // which is always allowed
		}
	}
	if err := s.checkImportSettings(own.Recipe, named, s.Path+" holds its own heights"); err != nil {
		return Input{}, err
	}
	s.Output.protect(recipes.Files(named)...)
	source, err := s.sourceOf(named)
	if err != nil {
		return Input{}, err
	}
	s.remarks = slices.Concat(s.remarks, remarks, source.Remarks)
	in := Input{Recipe: named, Source: source.Heightmap}
	if s.held.isStored(changed.Get(recipes.SourceKey)) {
		in.Source = own.Source
	}
	if in.Masks, err = s.loadMasks(in); err != nil {
		return Input{}, err
	}
	in.Recipe = recipe
	for _, use := range recipes.Images(recipe) {
		if named.Get(use.Key) == "" {
			if in, err = in.withStored(use, own); err != nil {
				return Input{}, err
			}
		}
	}
	return in, nil
}

// withStored gives an input the image that a project has for the same use.
func (in Input) withStored(use recipes.Image, own Input) (_ Input, err error) {
	m := own.maskNamed(use.Name)
	switch {
	case m.Image == nil && use.IsHidden:
		return in, nil
	case m.Image == nil:
		return in, fmt.Errorf("%w, with --set %s=FILE", errNotStored(use), use.Key)
	case !use.IsHeights:
		m, err = in.carryMask(use, m, own)
	}
	in.Masks = append(in.Masks, m)
	return in, err
}

// keepShape takes out an aspect that only repeats the take's own, as --size WxH sets one.
// It refuses any other, which would slide the strokes over the ground.
func keepShape(own, in Input) (Input, error) {
	if in.Recipe.Get(recipes.AspectKey) == own.Recipe.Get(recipes.AspectKey) {
		return in, nil
	}
	same := in
	same.Recipe, _ = recipes.WithValuesOf(in.Recipe, own.Recipe, recipes.AspectKey) // a recipe has taken it already
	fits, err := same.Shape()
	if err != nil {
		return in, err
	}
	if asked, err := in.Shape(); err != nil || asked != fits {
		return in, Usagef("a project keeps its shape, which is %dx%d at this size; give one number, as in --size %d",
			fits.Width, fits.Height, max(fits.Width, fits.Height))
	}
	return same, nil
}
