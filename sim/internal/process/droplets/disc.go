package droplets

import (
	"math"

	"github.com/gully/gully/sim/internal/terrain"
)

const (
	peakWeight = 16
	wideReach  = maxRadius - 1
	wideSide   = 2*wideReach + 1
	// paddedStride leaves a stamp's width of zeros between the rows of a disc.
	paddedStride  = 2 * wideStamp
	paddedWeights = wideStamp + wideSide*paddedStride
)

// disc holds the weights with which a drop digs. They are integers, so a drop gains exactly what the cells lose.
type disc struct {
	reach   int // cells from the centre to each side
	total   int32
	weights []int32 // from the north-west corner, in rows of its stamp's width
	// padded has zeros before and after each row, so that a stamp can begin at any column.
	padded [paddedWeights]int32
}

// wideDisc is the disc on which a drop leaves its load.
var wideDisc = newDisc(maxRadius)

func newDisc(radius float64) *disc {
	d := &disc{reach: int(math.Ceil(radius)) - 1}
	for y := -d.reach; y <= d.reach; y++ {
		row := d.padded[wideStamp+(y+d.reach)*paddedStride:]
		for x := -d.reach; x <= d.reach; x++ {
			row[x+d.reach] = int32(math.Round(peakWeight * max(radius-math.Sqrt(float64(x*x+y*y)), 0) / radius))
			d.total += row[x+d.reach]
		}
		d.weights = append(d.weights, row[:d.width()]...)
	}
	return d
}

func (d *disc) side() int { return 2*d.reach + 1 }

// width is that of the disc's stamp.
func (d *disc) width() int {
	if d.side() <= narrowStamp {
		return narrowStamp
	}
	return wideStamp
}

// stamp is the whole disc, for heights with that stride.
func (d *disc) stamp(stride int) stamp {
	return stamp{weights: d.weights, weightStride: d.width(), columns: d.side(), rows: d.side(), stride: stride}
}

// fits reports whether the disc around (x, y) is all on live cells.
func (d *disc) fits(g *terrain.Grid, x, y int) bool {
	return x >= d.reach && y >= d.reach && x+d.reach < g.Columns && y+d.reach < g.Rows
}

// raise adds a multiple of the weights around any live cell. What lies beyond an edge goes to the cells that stand for
// it, which is the same as another disc around the cell's image in that edge.
func (d *disc) raise(g *terrain.State, x, y int, rise int32) {
	var columns, rows [3]int
	for _, row := range d.images(rows[:0], y, g.Rows, g.Edges) {
		for _, column := range d.images(columns[:0], x, g.Columns, g.Edges) {
			d.raiseLive(g, column-d.reach, row-d.reach, rise)
		}
	}
}

// images appends a centre along one axis, and its image in each edge that the disc crosses.
func (d *disc) images(centres []int, at, live int, edges terrain.Edges) []int {
	before, after := -1-at, 2*live-1-at
	if edges == terrain.Wrap {
		before, after = at+live, at-live
	}
	centres = append(centres, at)
	if at < d.reach {
		centres = append(centres, before)
	}
	if at+d.reach >= live {
		centres = append(centres, after)
	}
	return centres
}

// raiseLive raises the live cells under a disc, given its north-west corner.
func (d *disc) raiseLive(g *terrain.State, west, north int, rise int32) {
	columns := min(d.width(), g.Columns)
	x, y := min(max(west, 0), g.Columns-columns), max(north, 0)
	part := stamp{
		weights: d.padded[wideStamp+(y-north)*paddedStride+x-west:], weightStride: paddedStride,
		columns: columns, rows: min(north+d.side(), g.Rows) - y, stride: g.Stride,
	}
	if columns < d.width() { // the map is narrower than a stamp, whose other weights are not 0
		part.pressPlainly(g.Heights, g.Index(x, y), []int32{0}, []int32{rise}, 1)
		return
	}
	part.pressAt(g.Heights, g.Index(x, y), rise)
}
