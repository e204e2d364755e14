package noise

import (
	"math"

	"github.com/gully/gully/internal/portable"
)

const ridgeOctaves = 4

// Ridges are the spurs and peaks that a rugged brush raises. They are fixed to the map, so a second stroke builds on
// the first.
type Ridges struct {
	extent
	octaves       []octave
	columns, rows int
}

// NewRidges returns the ridges for a brush's radius, as a share of the longer side, on a grid of columns × rows.
func NewRidges(seed uint32, radius float64, columns, rows int, wrap bool) *Ridges {
	const kind = 4 // after the outline's
	cells := float64(max(columns, rows))
	r := &Ridges{extent: extent{float64(columns) / cells, float64(rows) / cells}, columns: columns, rows: rows}
	_, first := math.Frexp(0.4 / radius) // brushes of about one size share their octaves
	for n := range ridgeOctaves {
		frequency := math.Ldexp(1, first+n)
		if held := min(cells/frequency/2-1, 1); held > 0 {
			lattice := newSimplex(portable.Key(seed, kind, uint32(first+n)), frequency, r.width, r.height, wrap)
			r.octaves = append(r.octaves, octave{simplex: lattice, amplitude: float32(math.Ldexp(held, -n))})
		}
	}
	return r
}

// At is above -1, and about 0 on average. The cell may lie beyond the grid.
func (r *Ridges) At(column, row int) float64 {
	const meanCrest, contrast = 0.42, 0.54
	x, y := float32(centre(column, r.columns, r.width)), float32(centre(row, r.rows, r.height))
	sum := 0.0
	for i := range r.octaves {
		o := &r.octaves[i]
		height := float64(o.at(x, y))
		if crest := 1 - math.Abs(height); i > 0 { // wholly folded, they would make craters and walls
			height = float64(0.5*height) + float64(1.1*(float64(crest*crest)-meanCrest))
		}
		sum += float64(float64(o.amplitude) * height)
	}
	return float64(contrast * sum)
}
