package recipes

import (
	"fmt"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/sim"
)

// ReadMasks loads the images of the masks that a recipe names, as their files have them. PlaceMasks then lays them over a source.
// The remarks say what had to be inferred.
func ReadMasks(recipe *sim.Recipe) (masks []sim.Mask, remarks []string, err error) {
	for _, name := range sim.MaskNames() {
		path := recipe.Get(MaskKey(name))
		if path == "" {
			continue
		}
		m, inferred, err := heightmap.ReadMask(path, ImportOf(recipe).RawSize)
		if err != nil {
			return nil, nil, fmt.Errorf("the %s mask: %w", name, err)
		}
		remarks = append(remarks, aboutMask(name, inferred)...)
		masks = append(masks, sim.Mask{Name: name, Image: (*sim.Heightmap)(&m)})
	}
	return masks, remarks, nil
}

// PlaceMasks lays masks from ReadMasks over the source that a recipe has made, which is nil for noise.
func PlaceMasks(masks []sim.Mask, recipe *sim.Recipe, source *sim.Heightmap) (placed []sim.Mask, remarks []string, err error) {
	for _, m := range masks {
		image, inferred, err := heightmap.PlaceMask(grid.Map(*m.Image), sourceOf(recipe, source))
		if err != nil {
			return nil, nil, fmt.Errorf("the %s mask: %s: %w", m.Name, recipe.Get(MaskKey(m.Name)), err)
		}
		remarks = append(remarks, aboutMask(m.Name, inferred)...)
		placed = append(placed, maskOf(m.Name, image))
	}
	return placed, remarks, nil
}

// LoadMasks is ReadMasks and then PlaceMasks.
func LoadMasks(recipe *sim.Recipe, source *sim.Heightmap) (masks []sim.Mask, remarks []string, err error) {
	masks, remarks, err = ReadMasks(recipe)
	if err != nil {
		return nil, nil, err
	}
	masks, more, err := PlaceMasks(masks, recipe, source)
	return masks, append(remarks, more...), err
}

// CarryMask keeps a placed mask on its ground, without its file, when one recipe and its source give way to another.
func CarryMask(m sim.Mask, oldRecipe *sim.Recipe, oldSource *sim.Heightmap, recipe *sim.Recipe, source *sim.Heightmap) (sim.Mask, error) {
	image := heightmap.PlacedMask{Map: grid.Map(*m.Image), Extent: grid.Extent(m.Extent)}
	image, moved, err := heightmap.CarryMask(image, sourceOf(oldRecipe, oldSource), sourceOf(recipe, source))
	switch {
	case err != nil:
		return m, fmt.Errorf("the %s mask: %s: %w", m.Name, oldRecipe.Get(MaskKey(m.Name)), err)
	case moved:
		return maskOf(m.Name, image), nil
	}
	return m, nil
}

func sourceOf(recipe *sim.Recipe, source *sim.Heightmap) heightmap.Source {
	if source == nil {
		return heightmap.Source{}
	}
	options := ImportOf(recipe)
	return heightmap.Source{Map: grid.Map(*source), Crop: options.Crop, Flip: options.Flip}
}

func maskOf(name string, placed heightmap.PlacedMask) sim.Mask {
	return sim.Mask{Name: name, Image: (*sim.Heightmap)(&placed.Map), Extent: sim.Extent(placed.Extent)}
}

func aboutMask(name string, remarks []string) (named []string) {
	for _, remark := range remarks {
		named = append(named, fmt.Sprintf("the %s mask: %s", name, remark))
	}
	return named
}
