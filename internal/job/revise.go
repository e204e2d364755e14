package job

import (
	"bytes"
	"slices"

	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

// revise applies the spec's changes to the take, as the editor's controls would. It reads only files that they name.
func (r *replay) revise() error {
	own := InputOf(r.take.Checkpoint)
	recipe, err := markFilesUnchanged(own.Recipe).With(recipes.SizeKey, r.take.Size)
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
	sameImages := in.Source == own.Source && slices.Equal(in.Masks, own.Masks)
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

// replaceImages returns the input for a changed recipe, with own's source and masks where their files are unchanged.
func (s *Spec) replaceImages(own Input, changed *sim.Recipe) (Input, error) {
	named := restoreUnchanged(changed, recipes.Bare()) // has only the files that the changes name
	if err := s.checkImportSettings(own.Recipe, named, s.Path+" holds its own heights"); err != nil {
		return Input{}, err
	}
	s.Output.protect(recipes.Files(named)...)
	source, err := OpenSource(named)
	if err != nil {
		return Input{}, err
	}
	s.remarks = append(s.remarks, source.Remarks...)
	in := Input{Recipe: named, Source: source.Heightmap}
	if changed.Get(recipes.SourceKey) == unchanged {
		in.Source = own.Source
	}
	for _, m := range own.Masks {
		if changed.Get(recipes.MaskKey(m.Name)) != unchanged {
			continue
		}
		if m, err = in.carryMask(m, own); err != nil {
			return Input{}, err
		}
		in.Masks = append(in.Masks, m)
	}
	read, err := s.loadMasks(in)
	return Input{restoreUnchanged(changed, own.Recipe), in.Source, append(in.Masks, read...)}, err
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
