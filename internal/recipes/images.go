package recipes

import (
	"slices"

	"github.com/gully/gully/sim"
)

// Image is a file that a recipe names for a mask or a stamp.
type Image struct {
	sim.ImageUse
	Path     string
	IsHidden bool // whether it is that of a hidden stamp
}

// Images lists those of sim.Recipe.Images that have a file.
func Images(recipe *sim.Recipe) (images []Image) {
	for _, use := range recipe.Images() {
		if path := recipe.Get(use.Key); path != "" {
			images = append(images, Image{use, path, use.IsHeights && recipe.Get(use.Name+".enabled") == "false"})
		}
	}
	return images
}

// ImageNames has the name of each of Images.
func ImageNames(recipe *sim.Recipe) (names []string) {
	for _, image := range Images(recipe) {
		names = append(names, image.Name)
	}
	return names
}

// FileKeys lists the keys whose values can be files, the source's first.
func FileKeys(recipe *sim.Recipe) []string {
	keys := []string{SourceKey}
	for _, use := range recipe.Images() {
		keys = append(keys, use.Key)
	}
	return keys
}

// Files lists those that a recipe names.
func Files(recipe *sim.Recipe) (paths []string) {
	for _, key := range FileKeys(recipe) {
		paths = append(paths, recipe.Get(key))
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}
