package mask

import (
	"image"
	"math"
	"sync/atomic"

	"github.com/gully/gully/sim/internal/portable"
	"github.com/gully/gully/sim/internal/terrain"
)

// greyLeeway is the share of the relief by which half-locked ground may move.
const greyLeeway = 0.25

// lock returns each cell's freedom, and how far it may move from its first height, in metres.
// The feather lies outside the white, which stays locked. lock takes white over.
func (g *Ground) lock(white []float32, feather float64) (levels []uint8, leeway []float32) {
	g.toFreedom(white, feather)
	levels = g.toLevels(white)
	leeway = white
	grey := float32(greyLeeway * g.reliefOrLeast())
	g.eachPart(func(from, to int) {
		for i := from; i < to; i++ {
			level := levels[i]
			leeway[i] = terrain.Boundless
			if level < terrain.White {
				leeway[i] = grey * float32(level) / float32(terrain.White-level)
			}
		}
	})
	step := float32(terrain.BankSlope * g.CellSize / terrain.White)
	g.limitSlope(leeway, func(i int) float32 { return step * float32(levels[i]) })
	return levels, leeway
}

// toFreedom turns the lock's whiteness into freedom, with its feather.
func (g *Ground) toFreedom(values []float32, feather float64) {
	g.invert(values)
	if step := float32(g.CellSize / feather); step < 1 {
		g.limitSlope(values, func(int) float32 { return step })
	}
}

// limitSlope lowers values until their gradient is nowhere more than a cell's step, by fast sweeping (Zhao 2005).
// Unlike steps from neighbour to neighbour, that leaves round cones.
//
// A sweep crosses the tiles a diagonal at a time, so each cell sees what it would in a sweep row by row.
// It passes over a tile that had nothing to lower, until a neighbour changes.
func (g *Ground) limitSlope(values []float32, step func(cell int) float32) {
	const sweeps = 8 // twice in each direction, for ways that bend or cross a seam
	const side = 64
	across, down := (g.Width+side-1)/side, (g.Height+side-1)/side
	done := make([]atomic.Bool, across*down)
	for sweep := range sweeps {
		westward, northward := sweep&1 != 0, sweep&2 != 0
		for diagonal := range across + down - 1 {
			first := max(diagonal-across+1, 0)
			g.Workers.Each(min(diagonal+1, down)-first, func(_, n int) {
				x, y := nth(diagonal-first-n, 0, across, westward), nth(first+n, 0, down, northward)
				tile := image.Rect(x*side, y*side, min((x+1)*side, g.Width), min((y+1)*side, g.Height))
				if done[y*across+x].Swap(true) || !g.sweep(values, step, tile, westward, northward) {
					return
				}
				for d := -1; d <= 1; d++ {
					done[y*across+g.foldCell(x+d, across)].Store(false)
					done[g.foldCell(y+d, down)*across+x].Store(false)
				}
			})
		}
	}
}

// nth counts through the numbers from `from` up to `to`, or back through them.
func nth(n, from, to int, back bool) int {
	if back {
		return to - 1 - n
	}
	return from + n
}

func (g *Ground) sweep(values []float32, step func(cell int) float32, tile image.Rectangle,
	westward, northward bool) (changed bool) {
	for row := range tile.Dy() {
		y := nth(row, tile.Min.Y, tile.Max.Y, northward)
		here := values[y*g.Width:]
		north := values[g.foldCell(y-1, g.Height)*g.Width:]
		south := values[g.foldCell(y+1, g.Height)*g.Width:]
		for column := range tile.Dx() {
			x := nth(column, tile.Min.X, tile.Max.X, westward)
			west, east := x-1, x+1
			if west < 0 || east == g.Width {
				west, east = g.foldCell(west, g.Width), g.foldCell(east, g.Width)
			}
			a, b := portable.Least(here[west], here[east]), portable.Least(north[x], south[x])
			lowest := portable.Least(a, b)
			if lowest >= here[x] {
				continue
			}
			rise := float64(step(y*g.Width + x))
			gap := math.Abs(float64(a - b))
			if gap < rise {
				rise = (gap + math.Sqrt(float64(2*rise*rise)-float64(gap*gap))) / 2
			}
			if lower := lowest + float32(rise); lower < here[x] {
				here[x] = lower
				changed = true
			}
		}
	}
	return changed
}
