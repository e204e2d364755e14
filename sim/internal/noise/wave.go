package noise

// Wave is one octave over a grid. It holds only numbers, so a kernel's struct may have one.
type Wave struct{ simplex }

// NewWave returns noise with bumps about that many cells apart, on a grid of width × height.
func NewWave(key uint32, width, height int, cells float64, wrap bool) *Wave {
	longer := float64(max(width, height))
	w := Wave{newSimplex(key, longer/cells, float64(width)/longer, float64(height)/longer, wrap)}
	return w.Spaced(0, 0, 1/longer, 1/longer)
}

// Spaced returns the same wave over another grid, whose cell (column, row) lies at (x + column × stepX, y + row ×
// stepY) of this one.
func (w Wave) Spaced(x, y, stepX, stepY float64) *Wave {
	w.i, w.j = w.i.spaced(x, y, stepX, stepY), w.j.spaced(x, y, stepX, stepY)
	return &w
}

// Askew is Spaced for a grid that may be turned: from (x, y), a column is a step of across, and a row one of down.
func (w Wave) Askew(x, y float64, across, down [2]float64) Wave {
	for _, a := range [...]*axis{&w.i, &w.j} {
		along := func(east, south float64) float64 { return float64(float64(a.x)*east) + float64(float64(a.y)*south) }
		*a = axis{
			float32(along(across[0], across[1])), float32(along(down[0], down[1])),
			float32(along(x, y) + float64(a.origin)),
		}
	}
	return w
}

// At runs from about -1 to about 1. The position is in cells.
func (w *Wave) At(x, y float64) float64 { return float64(w.at(float32(x), float32(y))) }

// AtCell is At for kernels.
func (w *Wave) AtCell(column, row int) float32 { return w.at(float32(column), float32(row)) }

// AtPoint is AtCell between the cells.
func (w *Wave) AtPoint(x, y float32) float32 { return w.at(x, y) }

// waveRun is a wave, and its values from a column on.
type waveRun struct {
	Wave
	values []float32
	column int
}

//gully:kernel interleave=3
func sampleWave(r *waveRun, x, y int) { r.values[x] = r.AtCell(r.column+x, y) }

// Row fills values with the wave at the cells from (column, row) eastward.
func (w *Wave) Row(values []float32, column, row int) {
	sampleWaveRow(&waveRun{*w, values, column}, 0, len(values), row)
}
