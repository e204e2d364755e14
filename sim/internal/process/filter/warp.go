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
	shared := warping{heights: g.heights(), east: east, south: south, wraps: g.wraps()}
	g.Reshape(g.byShare(func(s *shaping) func(y int) {
		w := shared
		w.shaping = s
		return func(y int) { fetchHeightRow(&w, 0, g.Columns, y) }
	}))
	s := g.shaping()
	shared.shaping = &s
	shareOffsetKernel.Share(g.Pool, &shared, g.Live())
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
	east, south = make(plane, g.Columns*g.Rows), make(plane, g.Columns*g.Rows)
	gain := roughest * values["roughness"]
	eastNoise, southNoise := g.newFractal(eastKey, values["size"], gain), g.newFractal(southKey, values["size"], gain)
	o := &offsetting{
		east: east, south: south, inland: g.inland(reach), cells: float32(cells), perReach: float32(1 / reach),
		columns: g.Columns, rows: g.Rows, inset: g.inset, wraps: g.wraps(), isFixed: g.Edges == terrain.Fixed,
	}
	g.Pool.Rows(g.Rows, g.Columns, func(_, from, to int) {
		scratch := make([]float32, g.Columns)
		for y := from; y < to; y++ {
			eastNoise.row(g.row(east, y), scratch, y)
			southNoise.row(g.row(south, y), scratch, y)
			scaleOffsetRow(o, 0, g.Columns, y)
		}
	})
	return east, south
}

// offsetting turns two planes of noise into offsets of about some cells.
type offsetting struct {
	east, south, inland  plane
	cells, perReach      float32
	columns, rows, inset int
	wraps, isFixed       bool
}

// fade is by the distance from the map's two edges, across an axis with that many live cells.
func (o *offsetting) fade(at, live int) float32 {
	if o.wraps {
		return 1
	}
	return portable.Ease(float32(float32(min(at, live-1-at)-o.inset) * o.perReach))
}

//gully:kernel
func scaleOffset(o *offsetting, x, y int) {
	at, length := y*o.columns+x, o.cells
	if len(o.inland) > 0 {
		length *= o.inland[at]
	}
	across, down := o.fade(x, o.columns), o.fade(y, o.rows)
	if o.isFixed { // such a border does not slide along itself either
		across *= down
		down = across
	}
	o.east[at] *= length * across
	o.south[at] *= length * down
}

// warping is the ground before it is warped, with the offsets.
type warping struct {
	*shaping
	heights, east, south plane
	wraps                bool
}

// fetchHeight interpolates the heights at a cell's offset.
//
//gully:kernel
func fetchHeight(w *warping, x, y int) {
	at := y*w.Columns + x
	across, down := portable.Floor(w.east[at]), portable.Floor(w.south[at])
	var columns [4]int
	for i := range columns {
		columns[i] = along(x+int(across)+i-1, w.Columns, w.wraps)
	}
	var rows [4]float32
	for i := range rows {
		row := w.heights[along(y+int(down)+i-1, w.Rows, w.wraps)*w.Columns:]
		rows[i] = catmullRom(row[columns[0]], row[columns[1]], row[columns[2]], row[columns[3]], w.east[at]-across)
	}
	w.raise(x, catmullRom(rows[0], rows[1], rows[2], rows[3], w.south[at]-down)-w.heights[at])
}

// shareOffset leaves the part of an offset by which a cell's layers move.
//
//gully:kernel
func shareOffset(w *warping, x, y int) {
	at, share := y*w.Columns+x, w.share(x, y)
	w.east[at] *= share
	w.south[at] *= share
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
