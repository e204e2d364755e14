// Package mend fills the voids of a grid of heights, and smooths its terraces.
// Results have the same bits at any thread count.
package mend

import "github.com/gully/gully/internal/pool"

// Fill replaces each NaN so that it is the mean of its four neighbours: Laplace's equation, with the other cells fixed
// and no flow across the map's edge. Such a surface has no pit or peak of its own, and carries a plane across a hole.
// At least one cell must be known.
//
// The solver is a multigrid. A coarse cell is free only if all of its fine ones are, so the work goes by the number of
// voids.
func Fill(values []float32, width int, workers *pool.Pool) {
	// Holes settle in a few cycles. Wide voids with a few cells scattered in them take more, and get them where that is
	// cheap.
	const fewest, most, work = 10, 40, 1 << 24
	top := newLevel(values, width, workers)
	top.solve(min(max(work/(top.height*(top.perRow+1)), fewest), most))
}

// run is a stretch of free cells in a row.
type run struct{ from, to int32 }

// level is one grid of the multigrid. Below the top, cycle uses its values for a correction, which is 0 in fixed cells.
type level struct {
	width, height int
	values        []float32
	load, noLoad  []float32 // the right-hand side, or nil; and a row of zeros
	free          [][]run   // by row
	perRow        int       // the mean number of free cells
	coarser       *level
	workers       *pool.Pool
}

func newLevel(values []float32, width int, workers *pool.Pool) *level {
	l := &level{
		width: width, height: len(values) / width, values: values, noLoad: make([]float32, width), workers: workers,
	}
	l.free = make([][]run, l.height)
	count := 0
	for y := range l.height {
		row := values[y*width:][:width]
		for x := 0; x < width; x++ {
			from := x
			for x < width && row[x] != row[x] {
				x++
			}
			if x > from {
				l.free[y] = append(l.free[y], run{int32(from), int32(x)})
				count = count + x - from
			}
		}
	}
	l.perRow = count / l.height
	if count > 0 && len(values) > 1 {
		l.coarser = newLevel(l.halved(), (width+1)/2, workers)
	}
	return l
}

// halved holds the mean of the known cells in each square of four, which is NaN if there are none.
func (l *level) halved() []float32 {
	width, height := (l.width+1)/2, (l.height+1)/2
	means := make([]float32, width*height)
	l.workers.Rows(height, width, func(_, from, to int) {
		for y := from; y < to; y++ {
			upper, lower := l.row(2*y), l.row(2*y+1)
			for x := range width {
				var sum, count float32
				east := min(2*x+1, l.width-1)
				for _, value := range [...]float32{upper[2*x], upper[east], lower[2*x], lower[east]} {
					if value == value {
						sum += value
						count++
					}
				}
				means[y*width+x] = sum / count
			}
		}
	})
	return means
}

// row repeats the first and the last beyond the edge.
func (l *level) row(y int) []float32 { return l.values[min(max(y, 0), l.height-1)*l.width:][:l.width] }

func (l *level) eachRow(visit func(y int, free []run)) {
	l.workers.Rows(l.height, l.perRow, func(_, from, to int) {
		for y := from; y < to; y++ {
			visit(y, l.free[y])
		}
	})
}

func (l *level) clearFree() {
	l.eachRow(func(y int, free []run) {
		row := l.row(y)
		for _, r := range free {
			clear(row[r.from:r.to])
		}
	})
}

func (l *level) solve(cycles int) {
	l.guess()
	for range cycles {
		l.cycle()
	}
}

// guess solves from coarse to fine.
func (l *level) guess() {
	if l.coarser == nil {
		return
	}
	l.coarser.guess()
	l.coarser.cycle()
	l.clearFree()
	l.addCoarser()
}

func (l *level) cycle() {
	if l.coarser == nil {
		return
	}
	l.relax()
	if c := l.coarser; c.coarser != nil {
		if c.load == nil {
			c.load = make([]float32, len(c.values))
			clear(c.values)
		}
		c.clearFree()
		c.eachRow(l.passResiduals)
		c.cycle()
		l.addCoarser()
	}
	l.relax()
}
