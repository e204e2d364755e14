package water

import (
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/surface/gridmath"
)

// marginOf is how many cells a wrapping map is continued by on each side, for water to find its way across the border.
func marginOf(m grid.Map) int { return min(max(4, gridmath.Side(m)/12), m.Width/2, m.Height/2) }

// surround continues a wrapping map on all sides.
func surround(m grid.Map, margin int) grid.Map {
	wide := grid.Map{Width: m.Width + 2*margin, Height: m.Height + 2*margin, CellSize: m.CellSize}
	wide.Values = make([]float32, 0, wide.Width*wide.Height)
	for y := -margin; y < m.Height+margin; y++ {
		row := gridmath.Row(m, (y+m.Height)%m.Height)
		wide.Values = append(append(append(wide.Values, row[m.Width-margin:]...), row...), row[:margin]...)
	}
	return wide
}

// unsurround takes the margin away again. Each cell beside a border is mixed with its twin in the margin, so that no
// seam shows.
func unsurround(wide grid.Map, margin int) []float32 {
	width, height := wide.Width-2*margin, wide.Height-2*margin
	twin := func(i, cells int) (at int, share float32) {
		at, inset := i+cells+margin, i
		if i >= cells/2 {
			at, inset = i-cells+margin, cells-1-i
		}
		if inset >= margin {
			return i + margin, 0
		}
		return at, portable.Ease(0.5 - (float32(inset)+0.5)/float32(margin)*2)
	}
	values := make([]float32, 0, width*height)
	for y := range height {
		otherY, down := twin(y, height)
		row, other := gridmath.Row(wide, y+margin), gridmath.Row(wide, otherY)
		for x := range width {
			otherX, across := twin(x, width)
			here := portable.Mix(row[x+margin], row[otherX], across)
			there := portable.Mix(other[x+margin], other[otherX], across)
			values = append(values, portable.Mix(here, there, down))
		}
	}
	return values
}
