package cli

import (
	"cmp"
	"fmt"

	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

// open returns the recipe and the source of an input that is no project. usual runs, unless a file holds a recipe.
// If usual is nil, the source decides which preset does.
func (in *input) open(usual *sim.Recipe, change revision) (*sim.Recipe, *sim.Heightmap, error) {
	if usual == nil && in.recipe == "" && !recipes.Is(in.path) {
		return in.openWithSuitedPreset(change)
	}
	recipe, err := in.fullRecipe(cmp.Or(usual, sim.DefaultRecipe()), change)
	if err != nil {
		return nil, nil, err
	}
	source, err := recipes.OpenSource(recipe)
	if err != nil {
		return nil, nil, err
	}
	return in.adopt(recipe, source)
}

// openWithSuitedPreset applies the flags to both presets, as they may say how to read the source and also name the stages of only one.
func (in *input) openWithSuitedPreset(change revision) (*sim.Recipe, *sim.Heightmap, error) {
	plain, plainErr := in.fullRecipe(sim.DefaultRecipe(), change)
	model, modelErr := in.fullRecipe(recipes.ModelRecipe(), change)
	if plainErr != nil && modelErr != nil && (in.path == "" || plainErr.Error() == modelErr.Error()) {
		return nil, nil, plainErr
	}
	reading := plain
	switch {
	case plainErr == nil:
	case modelErr == nil:
		reading = model
	default: // the source only decides which of the two errors holds
		reading, _ = bareRecipe().With(recipes.SourceKey, in.path) // fullRecipe has taken the name already
	}
	source, err := recipes.OpenSource(reading)
	switch {
	case err != nil && reading != model:
		return nil, nil, cmp.Or(plainErr, err)
	case err != nil:
		return nil, nil, err
	case recipes.IsModel(source.Heightmap) && modelErr != nil && plainErr == nil:
		return nil, nil, fmt.Errorf("%w; a georeferenced input gets the %s preset, so add --preset %s", modelErr, recipes.ModelPreset, sim.Presets()[0])
	case recipes.IsModel(source.Heightmap) && modelErr != nil:
		return nil, nil, modelErr
	case recipes.IsModel(source.Heightmap):
		remark := recipes.ModelRemark
		if in.Flags().Lookup("preset") == nil {
			remark += " to gully erode"
		}
		source.Remarks = append(source.Remarks, remark)
		return in.adopt(recipes.WithModelPalette(model, source.Heightmap), source)
	case plainErr != nil:
		return nil, nil, plainErr
	}
	return in.adopt(plain, source)
}

// adopt writes into a recipe what its source has turned out to need, and keeps the remarks.
func (in *input) adopt(recipe *sim.Recipe, source recipes.Source) (*sim.Recipe, *sim.Heightmap, error) {
	recipe, remarks := recipes.WithSea(source.Settle(recipe), source)
	in.remarks = append(append(in.remarks, source.Remarks...), remarks...)
	return recipe, source.Heightmap, nil
}
