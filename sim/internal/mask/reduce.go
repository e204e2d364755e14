package mask

import (
	"math"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/rowmath"
	"github.com/gully/gully/internal/surface/gridmath"
)

// reducedFor returns the heights on a grid on which a radius is about that many cells, so that a smooth measure takes
// no longer on a large map than on a small one. It returns the builder itself if there is little to gain.
func (b *Builder) reducedFor(radius, cells float64) *Builder {
	small := b.gridFor(radius, cells)
	if small != b {
		small.Values = b.Resample(small.Width, small.Height, float64(b.Width), float64(b.Height), b.border(grid.Extend),
			b.Pool)
	}
	return small
}

// gridFor is reducedFor without the heights.
func (b *Builder) gridFor(radius, cells float64) *Builder {
	const leastSide = 256 // keeps the cells square to 0.2%
	share := max(cells*b.CellSize/radius, leastSide/float64(min(b.Width, b.Height)))
	if share > 0.75 {
		return b
	}
	small := *b
	small.Width = int(math.Round(float64(b.Width) * share))
	small.Height = int(math.Round(float64(b.Height) * share))
	small.CellSize = b.side() / float64(max(small.Width, small.Height))
	small.Values = nil
	return &small
}

// withSide returns a builder with no heights, and that many cells along its longer side.
func (b *Builder) withSide(side int) *Builder {
	other := *b
	other.Map = gridmath.Blank(b.Map, side)
	if side == gridmath.Side(b.Map) {
		other.Map = gridmath.With(b.Map, nil)
	}
	return &other
}

// shrink gives each cell of a coarser grid the mean of the values that it covers. A cubic filter would ring beside the
// peaks of a layer. On the same grid it returns the values themselves.
func (b *Builder) shrink(values []float32, to *Builder) grid.Map {
	if to.Width == b.Width && to.Height == b.Height {
		return gridmath.With(to.Map, values)
	}
	return b.shrinkSheet(sheetOf(gridmath.With(b.Map, values)), to)
}

// shrinkSheet is shrink for a sheet on the builder's grid. The values are new ones.
func (b *Builder) shrinkSheet(s sheet, to *Builder) grid.Map {
	out := to.newMap()
	edge := func(at, cells, count int) (whole int, part float64) {
		return at * cells / count, float64(at*cells%count) / float64(count)
	}
	columns, parts := make([]int, to.Width+1), make([]float64, to.Width+1)
	for x := range columns {
		columns[x], parts[x] = edge(x, b.Width, to.Width)
	}
	perArea := float64(to.Width) / float64(b.Width) * float64(to.Height) / float64(b.Height)
	b.Pool.Rows(to.Height, b.Width*b.Height/to.Height, func(_, from, end int) {
		rows, sums, running := s.open(), make([]float32, b.Width+1), make([]float64, b.Width+1)
		upTo := func(x int) float64 { return running[columns[x]] + float64(parts[x]*float64(sums[columns[x]])) }
		for y := from; y < end; y++ {
			top, skipped := edge(y, b.Height, to.Height)
			bottom, part := edge(y+1, b.Height, to.Height)
			sum := sums[:b.Width]
			rowmath.Scale(sum, rows(top), 0, float32(1-skipped))
			for row := top + 1; row < bottom; row++ {
				rowmath.AddScaled(sum, sum, rows(row), 1)
			}
			if part > 0 {
				rowmath.AddScaled(sum, sum, rows(bottom), float32(part))
			}
			for x, value := range sum {
				running[x+1] = running[x] + float64(value)
			}
			for x := range to.Width {
				out[y*to.Width+x] = float32((upTo(x+1) - upTo(x)) * perArea)
			}
		}
	})
	return gridmath.With(to.Map, out)
}

// fill reads the whole of a map of the builder's size.
func (b *Builder) fill(open func() Rows) []float32 {
	values := b.newMap()
	b.Pool.Rows(b.Height, b.Width, func(_, from, to int) {
		rows := open()
		for y := from; y < to; y++ {
			copy(b.row(values, y), rows(y))
		}
	})
	return values
}

// enlarge takes values from the grid that reducedFor has returned to the builder's own.
func (b *Builder) enlarge(small *Builder, values []float32) []float32 {
	if small == b {
		return values
	}
	m := grid.Map{Width: small.Width, Height: small.Height, Values: values}
	return m.Resample(b.Width, b.Height, float64(m.Width), float64(m.Height), b.border(grid.Mirror), b.Pool)
}

func (b *Builder) border(unlessWrapping grid.Border) grid.Border {
	if b.Wrap {
		return grid.Repeat
	}
	return unlessWrapping
}
