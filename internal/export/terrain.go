package export

import (
	"math"
	"strconv"

	"github.com/gully/gully/internal/format/geo"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim"
)

// sameScale is the share by which a cell size may be off, from rounding, and still be the file's own.
const sameScale = 1e-3

// Terrain is a snapshot and what it was made from.
type Terrain struct {
	*sim.Snapshot
	Recipe *sim.Recipe    // nil for plain heights
	Source *sim.Heightmap // nil for noise
}

// Wraps reports whether a recipe's terrain goes on at its opposite edge.
func Wraps(recipe *sim.Recipe) bool { return recipe != nil && recipe.Get("terrain.edges") == "wrap" }

func (t Terrain) Shape() Shape {
	m := t.Heightmap()
	return Shape{m.Width, m.Height, Wraps(t.Recipe)}
}

// Placed returns the heights with the source's georeference, if that still holds.
func (t Terrain) Placed() *sim.Heightmap {
	m := t.Heightmap()
	place, _ := t.place()
	m.Georeference = geo.Georeference(place)
	return &m
}

// place is nil if the source has no georeference, or if the terrain has been rescaled and so no longer matches it.
func (t Terrain) place() (_ *geo.Place, rescaled bool) {
	if t.Source == nil || t.Source.Georeference == "" || t.Source.CellSize == 0 {
		return nil, false
	}
	source, m := grid.Map(*t.Source), grid.Map(t.Heightmap())
	cell := source.CellSize
	if set, err := strconv.ParseFloat(t.Recipe.Get("terrain.cell"), 64); err == nil {
		cell = set
	} else if set, err := strconv.ParseFloat(t.Recipe.Get("terrain.extent"), 64); err == nil {
		cell = set / float64(source.Width)
	}
	if math.Abs(cell/source.CellSize-1) > sameScale {
		return nil, true
	}
	// Sides are whole numbers, so a terrain within a cell of the source's shape covers all of it.
	if math.Abs(float64(m.Width*source.Height-m.Height*source.Width)) <= float64(max(source.Width, source.Height)) {
		return geo.PlaceOf(source, m, 1, 1), false
	}
	share := m.CellSize / cell
	across := share * float64(m.Width) / float64(source.Width)
	down := share * float64(m.Height) / float64(source.Height)
	return geo.PlaceOf(source, m, across, down), false
}

func rangeOf(snapshot *sim.Snapshot) grid.Range {
	low, high := snapshot.Range()
	return grid.Range{Low: low, High: high}
}
