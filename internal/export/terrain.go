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
	Recipe *sim.Recipe     // nil for plain heights
	Source *sim.Heightmap  // nil for noise
	Moment *sim.Checkpoint // that the snapshot is of, for its masks; may be nil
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
	place, rescaled := PlaceOf(t.Recipe, t.Source, grid.Map(t.Heightmap()))
	if rescaled {
		return nil, true
	}
	return place, false
}

// PlaceOf returns where the cells of m, which a recipe makes of a source, come from on the Earth, or nil if that is not
// known. It reports whether the recipe gives them another size than they have there.
func PlaceOf(recipe *sim.Recipe, heights *sim.Heightmap, m grid.Map) (_ *geo.Place, rescaled bool) {
	if heights == nil || heights.Georeference == "" || heights.CellSize == 0 {
		return nil, false
	}
	source := grid.Map(*heights)
	cell := source.CellSize
	if set, err := strconv.ParseFloat(recipe.Get("terrain.cell"), 64); err == nil {
		cell = set
	} else if set, err := strconv.ParseFloat(recipe.Get("terrain.extent"), 64); err == nil {
		cell = set / float64(source.Width)
	}
	rescaled = math.Abs(cell/source.CellSize-1) > sameScale
	// Sides are whole numbers, so a terrain within a cell of the source's shape covers all of it.
	if math.Abs(float64(m.Width*source.Height-m.Height*source.Width)) <= float64(max(source.Width, source.Height)) {
		return geo.PlaceOf(source, m, 1, 1), rescaled
	}
	share := m.CellSize / cell
	across := share * float64(m.Width) / float64(source.Width)
	down := share * float64(m.Height) / float64(source.Height)
	return geo.PlaceOf(source, m, across, down), rescaled
}

func rangeOf(snapshot *sim.Snapshot) grid.Range {
	low, high := snapshot.Range()
	return grid.Range{Low: low, High: high}
}
