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

// WithGeoJSON is ReadGeoJSON and AddTo.
func WithGeoJSON(recipe *sim.Recipe, path string, source *sim.Heightmap) (
	_ *sim.Recipe, added []string, remarks []string, err error,
) {
	file, err := ReadGeoJSON(path)
	if err != nil {
		return nil, nil, nil, err
	}
	return file.AddTo(recipe, source)
}

// GeoJSON is a file of features that has been read.
type GeoJSON struct {
	path string
	file *geojson.File
}

func ReadGeoJSON(path string) (*GeoJSON, error) {
	g := &GeoJSON{path: path}
	data, err := readAtMost(path, geojson.MaxBytes+1)
	if err == nil {
		g.file, err = geojson.Parse(data)
	}
	if err != nil {
		return nil, heightmap.ExplainRead(path, err)
	}
	return g, nil
}

// AddTo returns the recipe with an object for each feature, or else adds none. source is the recipe's, and nil for
// noise. added has the objects' names, and the remarks say what was inferred, mended or left out.
func (g *GeoJSON) AddTo(recipe *sim.Recipe, source *sim.Heightmap) (_ *sim.Recipe, added, remarks []string, err error) {
	importer := features.Importer{FileName: filepath.Base(g.path)}
	importer.Locate = func(name string) (string, error) { return stampBeside(g.path, name) }
	if importer.Map, err = mapOf(recipe, source); err != nil {
		return nil, nil, nil, err
	}
	if recipe, added, remarks, err = importer.Add(recipe, g.file); err != nil {
		return nil, nil, nil, fmt.Errorf("%s: %w", g.path, err)
	}
	for i, remark := range remarks {
		remarks[i] = importer.FileName + ": " + remark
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
