package export

// axis is how the cells along one side of a terrain become the samples of its files.
type axis struct {
	cells     int
	wraps     bool
	ground    int // the samples that hold the terrain: its cells, and one more if it is closed
	samples   int // of all tiles together; the rest is padding, unless it is stretched
	stretched bool
	tiles     int
	step      int // from one tile's first sample to the next one's
	shared    int
}

// tap is where a sample is taken from.
type tap struct {
	first, second int
	share         float32 // of the second
	mirrored      bool
}

func (a axis) tap(i int) tap {
	last := a.ground - 1
	if a.stretched {
		at := min(i, a.samples-1) * last
		first := at / (a.samples - 1)
		return tap{first: first % a.cells, second: min(first+1, last) % a.cells, share: float32(at%(a.samples-1)) / float32(a.samples-1)}
	}
	switch {
	case a.wraps:
		return tap{first: i % a.cells}
	case i%(2*last) > last:
		return tap{first: 2*last - i%(2*last), mirrored: true}
	}
	return tap{first: i % (2 * last)}
}

// isPlain reports whether the samples are the cells.
func (a axis) isPlain() bool { return a.samples == a.cells && !a.stretched }

// tile returns the first sample of one, and how many it has.
func (a axis) tile(n int) (first, count int) {
	return n * a.step, min(a.step+a.shared, a.samples-n*a.step)
}

// spacing is the metres from one sample to the next.
func (a axis) spacing(cell float64) float64 {
	if a.stretched {
		return cell * float64(a.ground-1) / float64(a.samples-1)
	}
	return cell
}

// reach is the metres from one tile to the next.
func (a axis) reach(cell float64) float64 { return a.spacing(cell) * float64(a.step) }

// thinned covers the same ground with one sample less in each tile.
func (a axis) thinned() axis {
	a.step, a.samples, a.stretched = a.step-1, a.samples-a.tiles, true
	return a
}
