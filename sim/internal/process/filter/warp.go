package filter

import (
	"math"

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
	old := g.heights()
	g.reshape(func(y int) cellRule {
		return func(x int, height float64) float64 {
			at := y*g.Columns + x
			return height + float64(g.cubic(old, x, y, east[at], south[at])-old[at])
		}
	})
	g.Pool.Rows(g.Rows, g.Columns, func(_, from, to int) {
		for at := from * g.Columns; at < to*g.Columns; at++ {
			share := float32(g.share(at%g.Columns, at/g.Columns))
			east[at] *= share
			south[at] *= share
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
	east, south = make(plane, g.Columns*g.Rows), make(plane, g.Columns*g.Rows)
	gain := roughest * values["roughness"]
	eastNoise, southNoise := g.newFractal(eastKey, values["size"], gain), g.newFractal(southKey, values["size"], gain)
	g.Pool.Rows(g.Rows, g.Columns, func(_, from, to int) {
		scratch := make([]float32, g.Columns)
		for y := from; y < to; y++ {
			eastRow, southRow := g.row(east, y), g.row(south, y)
			eastNoise.row(eastRow, scratch, y)
			southNoise.row(southRow, scratch, y)
			for x := range eastRow {
				length := cells
				if inland != nil {
					length *= float64(inland[y*g.Columns+x])
				}
				across, down := fade(x, g.Width), fade(y, g.Height)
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

// cubic interpolates a plane at some cells east and south of (x, y).
func (g *ground) cubic(p plane, x, y int, east, south float32) float32 {
	across, down := float32(math.Floor(float64(east))), float32(math.Floor(float64(south)))
	var columns [4]int
	for i := range columns {
		columns[i] = g.along(x+int(across)+i-1, g.Columns)
	}
	var rows [4]float32
	for i := range rows {
		row := g.row(p, g.along(y+int(down)+i-1, g.Rows))
		rows[i] = catmullRom(row[columns[0]], row[columns[1]], row[columns[2]], row[columns[3]], east-across)
	}
	return catmullRom(rows[0], rows[1], rows[2], rows[3], south-down)
}

// catmullRom interpolates between b and c. It stays within the four values, so a cliff gets no lip.
func catmullRom(a, b, c, d, t float32) float32 {
	chord := c - b
	bend := terrain.Mix(b-a-chord, chord-(d-c), t)
	value := b + float32(t*(chord+float32(0.5*(1-t)*bend)))
	low := portable.Least(portable.Least(a, b), portable.Least(c, d))
	high := portable.Greatest(portable.Greatest(a, b), portable.Greatest(c, d))
	return portable.Clamp(value, low, high)
}
