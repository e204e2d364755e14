package cli

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

func shapeOf(recipe *sim.Recipe, source *sim.Heightmap, masks []sim.Mask) (export.Shape, error) {
	forecast, err := sim.Foresee(recipe, source, masks...)
	return export.Shape{Width: forecast.Width, Height: forecast.Height, Wraps: export.Wraps(recipe)}, err
}

// fit also checks the memory for the export and the names of its files, which depend on the size.
func (o *output) fit(recipe *sim.Recipe, source *sim.Heightmap, masks []sim.Mask) (*sim.Recipe, error) {
	if project.Is(o.Path) {
		run, err := sim.Foresee(recipe, source, masks...)
		if err != nil {
			return nil, err
		}
		return recipe, cmp.Or(makeRoom(run.Width, run.Height, run.Bytes(len(sim.Layers()))), o.checkWith(o.Path), o.checkProject(), o.checkInputless(source, o.Path))
	}
	own, err := shapeOf(recipe, source, masks)
	if err != nil {
		return nil, err
	}
	fitted, err := o.resize(recipe, own, source, masks)
	if err != nil {
		return nil, err
	}
	shape, err := shapeOf(fitted, source, masks)
	if err != nil {
		return nil, err
	}
	plan, err := o.Plan(shape)
	if err != nil {
		return nil, usage(err)
	}
	run, err := sim.Foresee(fitted, source, masks...)
	if err != nil {
		return nil, err
	}
	if err := makeRoom(shape.Width, shape.Height, max(plan.Bytes(), run.Bytes(len(o.Layers())))); err != nil {
		return nil, err
	}
	if shape != own && given(o.command, "size") == "" {
		remedy := "; --size picks another"
		if source != nil && shape.Width < source.Width && shape.Height < source.Height {
			remedy = "; that is coarser than the input, so a larger --size keeps more of it"
		}
		note(o.command, fmt.Sprintf("the terrain is made at %dx%d cells in place of %dx%d, to suit the export%s", shape.Width, shape.Height, own.Width, own.Height, remedy))
	}
	o.newFolder = plan.BatchFolder()
	// Unreal's header has a name so plain that the user may have given it to something else.
	return fitted, cmp.Or(o.checkWith(plan.Files()...), o.checkInputless(source, plan.Files()...), o.checkForeign(plan.UnrealHeaders()))
}

func (o *output) resize(recipe *sim.Recipe, own export.Shape, source *sim.Heightmap, masks []sim.Mask) (*sim.Recipe, error) {
	size, err := o.Fit(own, given(o.command, "size") != "")
	if err != nil {
		return nil, usagef("--size: %w", err)
	}
	if size != max(own.Width, own.Height) {
		if recipe, err = recipe.With(recipes.SizeKey, strconv.Itoa(size)); err != nil {
			return nil, err
		}
	}
	_, rows, _ := grid.ParseSize(given(o.command, "size"))
	if o.For == "" || rows == 0 && given(o.command, "fit") == "" {
		return recipe, nil
	}
	// Both sides have been asked for, or may be cut to suit.
	shape, err := shapeOf(recipe, source, masks)
	if err != nil {
		return nil, err
	}
	closing := max(own.Width, own.Height) - size
	if rows != 0 {
		shape.Width, shape.Height = own.Width-closing, own.Height-closing
	}
	width, height := o.Unpadded(shape)
	if rows != 0 && (width != shape.Width || height != shape.Height) {
		return nil, usagef("--size: %s does not take %dx%d cells; use %dx%d, or one number", export.Title(o.For), own.Width, own.Height, width+closing, height+closing)
	}
	if rows != 0 && closing == 0 {
		return recipe, nil
	}
	return recipe.With("terrain.aspect", fmt.Sprint(float64(width)/float64(height)))
}
