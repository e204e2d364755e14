package brush

import "math"

// Reader has a value for each cell of a map. A row lies within the map, and begins at the cell (x, y).
type Reader interface {
	ReadRow(x, y int, row []float32)
}

// Surface is a map that can be painted.
type Surface interface {
	Reader
	WriteRow(x, y int, row []float32)
}

// Plane is a surface that is laid out row by row.
type Plane struct {
	Width  int
	Values []float32
}

func (p Plane) ReadRow(x, y int, row []float32) { copy(row, p.Values[y*p.Width+x:]) }

func (p Plane) WriteRow(x, y int, row []float32) { copy(p.Values[y*p.Width+x:], row) }

// Window is a rectangle of cells. It may reach beyond a map that wraps.
type Window struct{ X, Y, Width, Height int }

// Patch is the values in a window, row by row.
type Patch struct {
	Window
	Values []float32
}

// clip cuts a window down to the map. If that wraps, it leaves each cell in it once.
func (g Grid) clip(w Window) Window {
	along := func(from, count, cells int) (int, int) {
		if g.Wrap {
			return from + max(count-cells, 0)/2, min(count, cells)
		}
		return max(from, 0), max(min(from+count, cells)-max(from, 0), 0)
	}
	w.X, w.Width = along(w.X, w.Width, g.Width)
	w.Y, w.Height = along(w.Y, w.Height, g.Height)
	return w
}

// around returns the cells to read for a disc that depends on apron cells around it.
func (g Grid) around(c disc, apron float64) Window {
	if g.Wrap {
		return c.bounds(apron)
	}
	return g.clip(c.bounds(apron))
}

func modulo(at, cells int) int { return (at%cells + cells) % cells }

// splitAtSeams splits a row of a window at the map's seams.
func (g Grid) splitAtSeams(x, y int, row []float32, visit func(x, y int, row []float32)) {
	for x = modulo(x, g.Width); len(row) > 0; x = 0 {
		count := min(len(row), g.Width-x)
		visit(x, modulo(y, g.Height), row[:count])
		row = row[count:]
	}
}

func (g Grid) read(s Reader, w Window) Patch {
	p := Patch{w, make([]float32, w.Width*w.Height)}
	for row := range p.Height {
		g.splitAtSeams(p.X, p.Y+row, p.Values[row*p.Width:][:p.Width], s.ReadRow)
	}
	return p
}

func (g Grid) Write(s Surface, p Patch) {
	for row := range p.Height {
		g.splitAtSeams(p.X, p.Y+row, p.Values[row*p.Width:][:p.Width], s.WriteRow)
	}
}

// coarsePatch is a window on a coarser grid, which bounds the work of a large dab.
type coarsePatch struct {
	Patch     // in its own cells, which are counted from the map's corner too
	block int // the map's cells along the side of one
}

// coarsen takes the mean of each block that a window touches. Beyond an edge, the last cells repeat.
func (g Grid) coarsen(s Reader, w Window, block int) coarsePatch {
	floor := func(at int) int { return (at - modulo(at, block)) / block }
	x, y := floor(w.X), floor(w.Y)
	c := coarsePatch{Patch{Window: Window{x, y, floor(w.X+w.Width-1) - x + 1, floor(w.Y+w.Height-1) - y + 1}}, block}
	c.Values = make([]float32, c.Width*c.Height)
	row, sums := make([]float32, c.Width*block), make([]float64, c.Width)
	within := len(row)
	if !g.Wrap {
		within = min(within, g.Width-x*block)
	}
	for j := range c.Height {
		clear(sums)
		for line := (y + j) * block; line < (y+j+1)*block; line++ {
			if g.Wrap || line < g.Height {
				g.splitAtSeams(x*block, line, row[:within], s.ReadRow)
			}
			for i := range sums {
				for at := i * block; at < (i+1)*block; at++ {
					sums[i] += float64(row[min(at, within-1)])
				}
			}
		}
		for i, sum := range sums {
			c.Values[j*c.Width+i] = float32(sum / float64(block*block))
		}
	}
	return c
}

// at interpolates the patch at a cell of the map.
func (c *coarsePatch) at(x, y int) float32 {
	if c.block == 1 {
		return c.Values[(y-c.Y)*c.Width+x-c.X]
	}
	along := func(cell, first, count int) (before, after int, share float32) {
		at := math.Max((float64(cell)+0.5)/float64(c.block)-0.5-float64(first), 0)
		return min(int(at), count-1), min(int(at)+1, count-1), float32(at - math.Floor(at))
	}
	west, east, u := along(x, c.X, c.Width)
	north, south, v := along(y, c.Y, c.Height)
	upper, lower := c.Values[north*c.Width:], c.Values[south*c.Width:]
	return blend(blend(upper[west], upper[east], u), blend(lower[west], lower[east], u), v)
}
