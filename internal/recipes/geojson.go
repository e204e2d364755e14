package recipes

import (
	"fmt"
	"path/filepath"

	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/format/geojson"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/internal/recipes/features"
	"github.com/gully/gully/sim"
)

// GeoJSONExtensions are the usual ones, without their dots.
var GeoJSONExtensions = []string{"geojson", "json", "geojsonl", "geojsons"}

// WithGeoJSON returns the recipe with an object for each feature of a file, or else adds none. source is the recipe's,
// and nil for noise. added has the objects' names, and the remarks say what was inferred, mended or left out.
func WithGeoJSON(recipe *sim.Recipe, path string, source *sim.Heightmap) (_ *sim.Recipe, added, remarks []string,
	err error) {
	on, err := mapOf(recipe, source)
	if err != nil {
		return nil, nil, nil, err
	}
	data, err := readAtMost(path, geojson.MaxBytes+1)
	var file *geojson.File
	if err == nil {
		file, err = geojson.Parse(data)
	}
	if err == nil {
		locate := func(name string) (string, error) { return stampBeside(path, name) }
		importer := features.Importer{Map: on, FileName: filepath.Base(path), Locate: locate}
		recipe, added, remarks, err = importer.Add(recipe, file)
	}
	if err != nil {
		return nil, nil, nil, heightmap.ExplainRead(path, err)
	}
	for i, remark := range remarks {
		remarks[i] = filepath.Base(path) + ": " + remark
	}
	return recipe, added, remarks, nil
}

// stampBeside finds the file of a stamp. Features may be a stranger's, so it must be named like a heightmap.
func stampBeside(path, name string) (string, error) {
	if name = beside(path, name); !NamesHeightmap(name) {
		return "", fmt.Errorf("its file is %s, which is not named like a heightmap; "+
			"if that is meant, leave the property out, and give the stamp its file afterwards", name)
	}
	return name, nil
}

// mapOf measures the ground of a recipe.
func mapOf(recipe *sim.Recipe, source *sim.Heightmap) (features.Map, error) {
	plain, err := WithValuesOf(Bare(), recipe, keysOf(SectionOf(recipe, "terrain"))...)
	if err != nil {
		return features.Map{}, err
	}
	f, err := sim.Foresee(plain, source)
	if err != nil {
		return features.Map{}, err
	}
	m := features.Map{Width: f.CellSize * float64(f.Width), Length: f.CellSize * float64(f.Height)}
	m.Place, _ = export.PlaceOf(plain, source, grid.Map{Width: f.Width, Height: f.Height, CellSize: f.CellSize})
	if m.Place != nil {
		m.Place.CellX *= float64(f.Width)
		m.Place.CellY *= float64(f.Height)
	}
	return m, nil
}
