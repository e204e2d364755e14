package terrain

import (
	"github.com/gully/gully/internal/pool"
)

// ColumnSlices is how many slices of equal height the column of rock is cut into: a power of two.
const ColumnSlices = 2048

// LeastErodibility is that of the hardest bed that strata may have.
const LeastErodibility = 0.1

// Strata is a column of rock that repeats upwards and downwards from a height of 0 m.
type Strata struct {
	Erodibility [ColumnSlices]float64 // from the bottom up; 1 in a soft bed
	Period      float64               // the column's height, in metres
	// Shift fills a row of the map with how far the column is raised, in metres. Threads call it at once.
	Shift func(row []float32, y int)
}

func (s *State) setStrata(m *Masks, strata *Strata, workers *pool.Pool) {
	m.perMetre = ColumnSlices / strata.Period
	m.Column = make([]float32, ColumnSlices+1)
	var mean, sum float64
	for _, erodibility := range strata.Erodibility {
		mean += erodibility / ColumnSlices
	}
	for i, erodibility := range strata.Erodibility[:ColumnSlices-1] {
		sum += erodibility - mean
		m.Column[i+1] = float32(sum)
	}
	m.mean = float32(mean)
	// Whole columns are left out of the datum, so that a plateau keeps as many bits as a coast.
	datum := s.Datum - float64(float64(int64(s.Datum/strata.Period))*strata.Period)
	m.Shift = newPadded(&s.Grid, workers, func(row []float32, y int) {
		strata.Shift(row, y)
		perMetre := m.perMetre
		for x, metres := range row {
			row[x] = float32((float64(metres) - datum) * perMetre)
		}
	})
}

// maskStrata keeps the strata of masks that no state has yet to where they show.
func (s *State) maskStrata(m *Masks, maps *MaskMaps) {
	if maps.Bedded == nil {
		return
	}
	m.Plain = newPadded(&s.Grid, maps.Pool, func(row []float32, y int) {
		for x, level := range maps.Bedded[y*s.Width:][:s.Width] {
			row[x] = Share(White - level)
		}
	})
}

// removeStrata is for masks that no state has yet.
func (m *Masks) removeStrata() {
	m.Shift, m.Column, m.mean, m.perMetre = nil, nil, 0, 0
	m.Plain = nil
	m.hard = m.hardening != 0
}

// farthestBed, in slices, keeps an index within an int32.
const farthestBed = 1e9

// Rock is what the strata's kernels need beside the masks' arrays.
type Rock struct {
	PerUnit   float32 // slices in a unit of height
	Risen     float32 // slices that the column has risen for each level of uplift
	Mean      float32 // the column's erodibility
	Hardening float32 // what each level of hardness adds to 1
}

// Rock returns constants that are valid until the next uplift.
func (s *State) Rock() Rock {
	m := s.Masks
	if m == nil {
		return Rock{}
	}
	return Rock{float32(s.Quantum * m.perMetre), float32(s.FullUplift * m.perMetre / White), m.mean, m.hardening}
}
