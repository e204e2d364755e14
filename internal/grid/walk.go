package grid

// EachSample visits some 256 × 256 cells, evenly spread, that are at least inset cells from the border.
func (m Map) EachSample(inset int, visit func(i int)) {
	const samples = 256
	for y := inset; y < m.Height-inset; y += 1 + m.Height/samples {
		for x := inset; x < m.Width-inset; x += 1 + m.Width/samples {
			visit(y*m.Width + x)
		}
	}
}

// EachBorderCell visits the cells on the border, each with the step in index that leads inwards. Corners come twice.
func (m Map) EachBorderCell(visit func(i, inwards int)) {
	for x := range m.Width {
		visit(x, m.Width)
		visit((m.Height-1)*m.Width+x, -m.Width)
	}
	for y := range m.Height {
		visit(y*m.Width, 1)
		visit(y*m.Width+m.Width-1, -1)
	}
}

// Neighbours returns the four around a cell, with the cell itself in place of one beyond the border.
func (m Map) Neighbours(i int) [4]int {
	x, y := i%m.Width, i/m.Width
	return [...]int{i - min(x, 1), i + min(m.Width-1-x, 1), i - min(y, 1)*m.Width, i + min(m.Height-1-y, 1)*m.Width}
}

// IsFlatAt reports whether a cell is level with its four neighbours.
func (m Map) IsFlatAt(i int) bool {
	for _, j := range m.Neighbours(i) {
		if m.Values[j] != m.Values[i] {
			return false
		}
	}
	return true
}

// Outside marks the cells that can be reached from the border over voids and cells at that level.
// A level of NaN leaves only the voids.
func (m Map) Outside(level float32) []bool {
	reached := make([]bool, len(m.Values))
	isOpen := func(i int) bool { return !reached[i] && (m.Values[i] == level || IsVoid(m.Values[i])) }
	var seeds []int
	m.EachBorderCell(func(i, _ int) { seeds = append(seeds, i) })
	// This is a scanline flood fill: each seed fills its run of a row, and adds one seed for each run that touches it.
	for len(seeds) > 0 {
		seed := seeds[len(seeds)-1]
		seeds = seeds[:len(seeds)-1]
		if !isOpen(seed) {
			continue
		}
		row := seed - seed%m.Width
		from, to := seed, seed
		for from > row && isOpen(from-1) {
			from--
		}
		for to < row+m.Width && isOpen(to) {
			reached[to] = true
			to++
		}
		for i := from; i < to; i++ {
			reached[i] = true
			for _, j := range [...]int{i - m.Width, i + m.Width} {
				if j >= 0 && j < len(reached) && isOpen(j) && (i == from || !isOpen(j-1)) {
					seeds = append(seeds, j)
				}
			}
		}
	}
	return reached
}
