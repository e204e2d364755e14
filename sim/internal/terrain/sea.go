package terrain

import "math"

const (
	// Held is the bedrock of a cell that keeps its height.
	Held = -1 << 30
	// noSea is below any ground, and near enough for differences to fit.
	noSea = -1 << 29
)

// Shore is the lowest height of land beside a sea: ground at the sea's level is sea. Heights are float32, so the level
// is rounded as they are.
func Shore(sea float64) float32 {
	const leastStep = 1e-20 // above 0 the next float32 is denormal, which a GPU may read as 0
	level := float32(max(sea, -math.MaxFloat32/2))
	return max(math.Nextafter32(level, math.MaxFloat32), level+leastStep)
}

// placeSea puts the sea one unit below the shore, so that land which is worn down to its limit is still above the sea's
// level.
func (g *Grid) placeSea() {
	g.shore = Shore(g.seaLevel)
	units := math.Floor((float64(g.shore) - g.Datum) / g.Quantum)
	if g.Datum+float64(units*g.Quantum) >= float64(g.shore) {
		units--
	}
	g.Sea = int32(max(units, noSea))
}

// HasSea reports whether there is a sea level within reach of the ground.
func (g *Grid) HasSea() bool { return g.Sea != noSea }

// HasCoast reports whether any live cell is sea.
func (s *State) HasCoast() bool { return s.mapLand+s.marginLand < int64(s.Columns*s.Rows) }
