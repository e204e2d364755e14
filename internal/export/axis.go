package export

// axis is how the cells along one side of a terrain become the samples of its files.
type axis struct {
	cells      int
	wraps      bool
	covered    int  // samples that hold terrain: the cells, and one more if the first edge is repeated
	samples    int  // of all tiles together; those beyond covered are padding, unless stretched is set
	stretched  bool // whether the covered samples are spread over all
	tiles      int
	step       int // samples from the start of one tile to the start of the next
	sharedEdge int // 1 if neighbouring tiles have a line of samples in common, or else 0
}

// tap is the two cells that a sample is interpolated from.
type tap struct {
	first, second int
	share         float32 // of the second
	mirrored      bool
}

func (a axis) tap(i int) tap {
	last := a.covered - 1
	if a.stretched {
		at := min(i, a.samples-1) * last
		first, rest := at/(a.samples-1), at%(a.samples-1)
		share := float32(rest) / float32(a.samples-1)
		return tap{first: first % a.cells, second: min(first+1, last) % a.cells, share: share}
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

// tile returns the first sample of tile n, and how many it has.
func (a axis) tile(n int) (first, count int) {
	return n * a.step, min(a.step+a.sharedEdge, a.samples-n*a.step)
}

// spacing is the metres from one sample to the next.
func (a axis) spacing(cell float64) float64 {
	if a.stretched {
		return cell * float64(a.covered-1) / float64(a.samples-1)
	}
	return cell
}

// tileLength is the metres from one tile to the next.
func (a axis) tileLength(cell float64) float64 { return a.spacing(cell) * float64(a.step) }

// onePixelLess covers the same ground with one sample less in each tile.
func (a axis) onePixelLess() axis {
	a.step--
	a.samples -= a.tiles
	a.stretched = true
	return a
}
