package mask

import (
	"math"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/rowmath"
	"github.com/gully/gully/sim/internal/terrain"
)

// Rows gives row y of a map, which must not be changed, and is valid until the next call.
type Rows func(y int) []float32

// sheet is a measure on whatever grid suits it. A Plan stretches it over its own.
type sheet struct {
	width, height int
	open          func() Rows // for one goroutine
}

func sheetOf(m grid.Map) sheet {
	rows := func(y int) []float32 { return m.Values[y*m.Width:][:m.Width] }
	return sheet{m.Width, m.Height, func() Rows { return rows }}
}

// sheetBy returns a sheet on the builder's grid, whose rows are filled in as they are read.
func (b *Builder) sheetBy(fill func(row []float32, y int)) sheet {
	return sheet{b.Width, b.Height, func() Rows {
		row := make([]float32, b.Width)
		return func(y int) []float32 {
			fill(row, y)
			return row
		}
	}}
}

// packed is shades in a byte each, which is all that a weight is exported with.
type packed struct {
	width, height int
	levels        []uint8
	sources       []any // as fingerprints has them
}

func (b *Builder) pack(shades []float32) packed {
	return packed{width: b.Width, height: b.Height, levels: b.Levels(shades)}
}

func (p packed) sheet() sheet {
	return sheet{p.width, p.height, func() Rows {
		row := make([]float32, p.width)
		return func(y int) []float32 {
			unpackRow(&packing{row, p.levels[y*p.width:][:p.width]}, 0, p.width)
			return row
		}
	}}
}

//gully:kernel
func unpack(p *packing, x int) { p.shades[x] = float32(p.levels[x]) / terrain.White }

// filter is a way to stretch a sheet.
type filter int

const (
	straight filter = iota // linear, which leaves no ripple beside a peak
	smooth                 // cubic, which leaves no facets
	sloping                // cubic, and slopes carry on beyond the edge
)

// spare is how many cells a filter may read beyond each edge.
const spare = 3

// stretch is a sheet as a larger grid samples it. Each row of the sheet is stretched sideways once, so most of the work
// is to mix whole rows.
type stretch struct {
	sheet
	filter filter
	wraps  bool
	across []float32 // the place of each column in a padded row of the sheet
	down   func(y int) float64
}

// stretched spreads a sheet over the builder's grid.
func (b *Builder) stretched(s sheet, f filter) func() Rows {
	if s.width == b.Width && s.height == b.Height {
		return s.open
	}
	centre := func(at, cells, from int) float64 { return (float64(at)+0.5)*float64(from)/float64(cells) - 0.5 }
	t := &stretch{sheet: s, filter: f, wraps: b.Wrap, across: make([]float32, b.Width)}
	first := float64(spare)
	if f != straight { // whose places count from the second cell
		first--
	}
	for x := range t.across {
		t.across[x] = float32(centre(x, b.Width, s.width) + first)
	}
	t.down = func(y int) float64 { return centre(y, b.Height, s.height) }
	return t.rows
}

func (t *stretch) rows() Rows {
	source, padded, out := t.open(), make([]float32, t.width+2*spare), make([]float32, len(t.across))
	var recent [4]struct {
		y   int
		row []float32
	}
	line := func(y int) []float32 {
		r := &recent[y&3]
		if r.row == nil {
			r.row = make([]float32, len(out))
		} else if r.y == y {
			return r.row
		}
		r.y = y
		t.pad(padded, source, y)
		if t.filter == straight {
			rowmath.LookUp(r.row, padded, t.across)
		} else {
			rowmath.LookUpSmoothly(r.row, padded, t.across)
		}
		return r.row
	}
	return func(y int) []float32 {
		place := t.down(y)
		whole := math.Floor(place)
		at, share := int(whole), float32(place-whole)
		if t.filter == straight {
			rowmath.Mix(out, line(at), line(at+1), share)
		} else {
			rowmath.MixSmoothly(out, line(at-1), line(at), line(at+1), line(at+2), share)
		}
		return out
	}
}

// pad copies a row of the sheet, which may lie beyond its edge, with the spare cells on each side.
func (t *stretch) pad(padded []float32, source Rows, y int) {
	row := padded[spare:][:t.width]
	at, inner := t.fold(y, t.height)
	copy(row, source(at))
	if inner != at {
		rowmath.Mix(row, row, source(inner), -1)
	}
	for n := 1; n <= spare; n++ {
		for _, x := range [...]int{-n, t.width - 1 + n} {
			at, inner := t.fold(x, t.width)
			padded[spare+x] = row[at] + (row[at] - row[inner])
		}
	}
}

// fold returns the cell that stands in for a place. If inner is another, the slope from there carries on.
func (t *stretch) fold(place, cells int) (at, inner int) {
	edge := min(max(place, 0), cells-1)
	switch {
	case t.wraps:
		at = (place%cells + cells) % cells
		return at, at
	case t.filter == sloping:
		return edge, min(max(2*edge-place, 0), cells-1)
	}
	return edge, edge
}
