package mend

// passResiduals sums the residuals into the right-hand side of a row of the coarser level.
// After relax, only cells of the first colour have any.
func (l *level) passResiduals(y int, free []run) {
	load := l.coarser.load[y*l.coarser.width:]
	upper := l.stencil(2 * y)
	lower := l.stencil(min(2*y+1, l.height-1))
	for _, r := range free {
		for x := int(r.from); x < int(r.to); x++ {
			load[x] = upper.residual(2 * x)
			if 2*x+1 < l.width && 2*y+1 < l.height {
				load[x] += lower.residual(2*x + 1)
			}
		}
	}
}

// stencil is a row, and all that its cells depend on.
type stencil struct{ north, row, south, load []float32 }

func (l *level) stencil(y int) *stencil {
	s := &stencil{north: l.row(y - 1), row: l.row(y), south: l.row(y + 1), load: l.noLoad}
	if l.load != nil {
		s.load = l.load[y*l.width:][:l.width]
	}
	return s
}

func (s *stencil) residual(x int) float32 {
	return laplacianAt(s.row[x], s.row[max(x-1, 0)], s.row[min(x+1, len(s.row)-1)], s.north[x], s.south[x]) + s.load[x]
}

// laplacianAt sums differences, so that it is exactly 0 on a flat.
func laplacianAt(centre, west, east, north, south float32) float32 {
	return (west - centre) + (east - centre) + ((north - centre) + (south - centre))
}

// relax is Gauss-Seidel in the order of a chessboard, whose cells of one colour do not depend on each other.
func (l *level) relax() {
	const sweeps = 2
	for colour := range 2 * sweeps {
		l.eachRow(func(y int, free []run) {
			s := l.stencil(y)
			row := s.row
			north := s.north[:len(row)]
			south := s.south[:len(row)]
			load := s.load[:len(row)]
			last := len(row) - 1
			for _, r := range free {
				for x := int(r.from) + (int(r.from)+y+colour)&1; x < int(r.to); x += 2 {
					if x == 0 || x == last {
						row[x] += float32(s.residual(x) / 4)
					} else {
						row[x] += float32((laplacianAt(row[x], row[x-1], row[x+1], north[x], south[x]) + load[x]) / 4)
					}
				}
			}
		})
	}
}

// addCoarser interpolates bilinearly.
func (l *level) addCoarser() {
	c := l.coarser
	blend := func(near, far float32) float32 { return near + float32((far-near)/4) }
	l.eachRow(func(y int, free []run) {
		row, near, far := l.row(y), c.row(y/2), c.row(y/2+y%2*2-1)
		for _, r := range free {
			for x := int(r.from); x < int(r.to); x++ {
				own, other := x>>1, min(max(x>>1+x&1*2-1, 0), len(near)-1)
				row[x] += blend(blend(near[own], near[other]), blend(far[own], far[other]))
			}
		}
	})
}
