package filter

import (
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

// Warp gives each cell the ground, and the layers, from a place that noise points to. The offset fades out towards the
// coast and across the map's edges, so that nothing comes from the sea or from beyond the map.
var Warp = declare(process.Process{
	Name:  "warp",
	Label: "Warp",
	Help:  "Pushes the ground sideways, so that ridges and valleys wind and regular shapes lose their outline.",
	Bytes: 36,
	Params: []param.Param{
		{Key: "amount", Label: "Amount", Unit: "m", Max: 1e7, SliderMin: 1, SliderMax: 2000, Log: true,
			Auto: "a sixteenth of the size",
			Help: "About the furthest that the ground moves: above a sixth of the size it folds over itself."},
		length("size", "Size", "a quarter of the map", "How far it is from one bend to the next."),
		{Key: "roughness", Label: "Roughness", Max: 1, Default: 0.5,
			Help: "From smooth bends at 0 to ragged ones at 1."},
		seedParam,
	},
	Resolve: func(values param.Values, g *terrain.Grid, _ int) {
		values.Suggest("amount", values.Suggest("size", roundLength(g.Side()/4))/16)
	},
	Filter: process.Filter{Apply: warp, MovesLayers: true, Cells: func(values param.Values, side float64) float64 {
		return 8 * side / values["size"]
	}},
}, 150)

func warp(in process.FilterInputs) {
	g := newGround(in)
	east, south := g.offsets()
	shared := warping{
		heights: g.heights(), east: east, south: south, columns: g.Columns, rows: g.Rows, wraps: g.wraps(),
	}
	g.Reshape(g.byShare(func() func(y int) cellRule {
		w := shared
		w.rises = make([]float32, g.Columns)
		return func(y int) cellRule {
			fetchHeightRow(&w, 0, g.Columns, y)
			return func(x int, height float64) float64 { return height + float64(w.rises[x]) }
		}
	}))
	g.Pool.Rows(g.Rows, g.Columns, func(_, from, to int) {
		for y := from; y < to; y++ {
			for x := range g.Columns {
				share := float32(g.share(x, y))
				east[y*g.Columns+x] *= share
				south[y*g.Columns+x] *= share
			}
		}
	})
	g.Displace(east, south)
}

// offsets returns how many cells to its east and south each cell's ground comes from.
func (g *ground) offsets() (east, south plane) {
	const (
		eastKey, southKey = 0xea57, 0x5007
		// The offset fades over this many times its length, which squeezes the ground by half at most.
		fading = 3
		// At this gain each octave would bend the ground as sharply as the first, and a little more.
		roughest = 0.6
	)
	values := g.in.Values
	cells := min(values["amount"], g.Side()) / g.CellSize
	reach := max(fading*cells, 1)
	inland := g.inland(reach)
	// fade is by the distance from the map's two edges across an axis.
	fade := func(at, count int) float64 {
		if g.wraps() {
			return 1
		}
		return ease(float64(min(at-g.inset, count-1-at+g.inset)) / reach)
	}
	acrossFades := make([]float64, g.Columns)
	for x := range acrossFades {
		acrossFades[x] = fade(x, g.Width)
	}
	east, south = make(plane, g.Columns*g.Rows), make(plane, g.Columns*g.Rows)
	gain := roughest * values["roughness"]
	eastNoise, southNoise := g.newFractal(eastKey, values["size"], gain), g.newFractal(southKey, values["size"], gain)
	g.Pool.Rows(g.Rows, g.Columns, func(_, from, to int) {
		scratch := make([]float32, g.Columns)
		for y := from; y < to; y++ {
			eastRow, southRow := g.row(east, y), g.row(south, y)
			eastNoise.row(eastRow, scratch, y)
			southNoise.row(southRow, scratch, y)
			downFade := fade(y, g.Height)
			for x := range eastRow {
				length := cells
				if inland != nil {
					length *= float64(inland[y*g.Columns+x])
				}
				across, down := acrossFades[x], downFade
				if g.Edges == terrain.Fixed { // whose border does not slide along itself either
					across *= down
					down = across
				}
				eastRow[x] *= float32(length * across)
				southRow[x] *= float32(length * down)
			}
		}
	})
	return east, south
}

// warping is the ground before it is warped, with the offsets.
type warping struct {
	rises                []float32 // of one row
	heights, east, south plane
	columns, rows        int
	wraps                bool
}

// fetchHeight interpolates the heights at a cell's offset.
//
//gully:kernel
func fetchHeight(w *warping, x, y int) {
	at := y*w.columns + x
	across, down := portable.Floor(w.east[at]), portable.Floor(w.south[at])
	var columns [4]int
	for i := range columns {
		columns[i] = along(x+int(across)+i-1, w.columns, w.wraps)
	}
	var rows [4]float32
	for i := range rows {
		row := w.heights[along(y+int(down)+i-1, w.rows, w.wraps)*w.columns:]
		rows[i] = catmullRom(row[columns[0]], row[columns[1]], row[columns[2]], row[columns[3]], w.east[at]-across)
	}
	w.rises[x] = catmullRom(rows[0], rows[1], rows[2], rows[3], w.south[at]-down) - w.heights[at]
}

// catmullRom interpolates between b and c. It stays within the four values, so a cliff gets no lip.
func catmullRom(a, b, c, d, t float32) float32 {
	chord := c - b
	bend := portable.Mix(b-a-chord, chord-(d-c), t)
	value := b + float32(t*(chord+float32(0.5*(1-t)*bend)))
	low := portable.Least(portable.Least(a, b), portable.Least(c, d))
	high := portable.Greatest(portable.Greatest(a, b), portable.Greatest(c, d))
	return portable.Clamp(value, low, high)
}
