package terrain

// ColumnSlices is how many slices of equal height the column of rock is cut into: a power of two.
const ColumnSlices = 2048

// Strata is a column of rock that repeats upwards and downwards from a height of 0 m.
type Strata struct {
	Erodibility [ColumnSlices]float64 // from the bottom up; 1 in a soft bed
	Period      float64               // the column's height, in metres
	Shift       []float32             // how far it is raised at each cell of the map, in metres
}

func (s *State) layStrata(m *Masks, strata *Strata) {
	m.perMetre, m.Shift, m.Column = ColumnSlices/strata.Period, make([]float32, s.Len()), make([]float32, ColumnSlices+1)
	var mean, sum float64
	for _, erodibility := range strata.Erodibility {
		mean += erodibility / ColumnSlices
	}
	for i, erodibility := range strata.Erodibility[:ColumnSlices-1] {
		sum += erodibility - mean
		m.Column[i+1] = float32(sum)
	}
	m.MeanErodibility = float32(mean)
	// Whole columns are left out of the datum, so that a plateau keeps as many bits as a coast.
	datum := s.Datum - float64(float64(int64(s.Datum/strata.Period))*strata.Period)
	s.eachPlace(func(cell, at int) { m.Shift[cell] = float32((float64(strata.Shift[at]) - datum) * m.perMetre) })
}
