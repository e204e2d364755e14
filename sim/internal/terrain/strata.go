package terrain

import (
	"math"

	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/internal/portable"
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

// Rock is what the strata's kernels need beside the masks' arrays. The assembly reads it by name, and masks.glsl in
// this order.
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

// Bed is where in the column a height is at a cell, in slices. There must be strata.
func (r *Rock) Bed(m *Masks, cell int, height int32) float32 {
	bed := float32(float32(height)*r.PerUnit) - m.Shift[cell] - float32(float32(m.At(cell).Uplift)*r.Risen)
	return portable.Clamp(bed, -farthestBed, farthestBed)
}

// Excess is the integral of the erodibility, less its mean, from the column's foot to a bed.
func (m *Masks) Excess(bed float32) float32 {
	whole := float32(math.Floor(float64(bed)))
	pair := m.Column[int32(whole)&(ColumnSlices-1):][:2]
	return pair[0] + float32((bed-whole)*(pair[1]-pair[0]))
}

// MaskErodibility is the erodibility that the hardness mask leaves a cell.
func (r *Rock) MaskErodibility(m *Masks, cell int) float32 {
	if r.Hardening == 0 {
		return 1
	}
	return portable.Recip(1 + float32(float32(m.At(cell).Hardness)*r.Hardening))
}

// Erodibility is that of a cell's bedrock, as a share of the usual: the mean from a height down through a fall, in
// units. So a soft bed in a step undermines the cap above it, and beds need not line up with the cells.
func (r *Rock) Erodibility(m *Masks, cell int, height int32, fall float32) float32 {
	erodibility := r.MaskErodibility(m, cell)
	if m.Column != nil {
		bed := r.Bed(m, cell, height)
		span := portable.Greatest(float32(fall*r.PerUnit), 1)
		mean := r.Mean + float32((m.Excess(bed)-m.Excess(portable.Greatest(bed-span,
			-farthestBed)))*portable.Recip(span))
		beds := portable.Clamp(mean, LeastErodibility, 1)
		if m.Plain != nil {
			beds = Mix(beds, 1, m.Plain[cell])
		}
		erodibility *= beds
	}
	return float32(erodibility)
}
