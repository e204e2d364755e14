package mask

import (
	"image"
	"math"
	"sync/atomic"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/terrain"
)

// greyLeeway is the share of the relief by which half-locked ground may move.
const greyLeeway = 0.25

// GreyLeeway is that in metres.
func (b *Builder) GreyLeeway() float64 { return greyLeeway * b.reliefOrLeast() }

// lock returns each cell's freedom, and how far it may move from its locked height, in metres. The feather lies outside
// the white, which stays locked. It overwrites white.
func (b *Builder) lock(white []float32, feather float64) (levels []uint8, leeway []float32) {
	b.toFreedom(white, feather)
	levels = b.Levels(white)
	leeway = white
	l := &loosening{leeway, levels, float32(b.GreyLeeway())}
	b.eachPart(func(from, to int) { loosenRow(l, from, to) })
	step := float32(terrain.BankSlope * b.CellSize / terrain.White)
	b.limitSlope(leeway, func(i int) float32 { return step * float32(levels[i]) })
	return levels, leeway
}

type loosening struct {
	leeway []float32
	levels []uint8
	grey   float32 // the leeway of half-locked ground
}

//gully:kernel
func loosen(l *loosening, i int) {
	var leeway float32 = terrain.Boundless
	if level := l.levels[i]; level < terrain.White {
		leeway = l.grey * float32(level) / float32(terrain.White-level)
	}
	l.leeway[i] = leeway
}

// toFreedom turns the lock's whiteness into freedom, with its feather.
func (b *Builder) toFreedom(values []float32, feather float64) {
	b.invert(values)
	if step := float32(b.CellSize / feather); step < 1 {
		b.limitSlope(values, func(int) float32 { return step })
	}
}

// limitSlope lowers values until their gradient is nowhere more than a cell's step, by fast sweeping (Zhao 2005).
// Unlike steps from neighbour to neighbour, that leaves round cones.
//
// A sweep crosses the tiles a diagonal at a time, so each cell sees what it would in a sweep row by row.
// It passes over a tile that had nothing to lower, until a neighbour changes.
func (b *Builder) limitSlope(values []float32, step func(cell int) float32) {
	const sweeps = 8 // twice in each direction, for ways that bend or cross a seam
	const side = 64
	across, down := (b.Width+side-1)/side, (b.Height+side-1)/side
	done := make([]atomic.Bool, across*down)
	for sweep := range sweeps {
		westward, northward := sweep&1 != 0, sweep&2 != 0
		for diagonal := range across + down - 1 {
			first := max(diagonal-across+1, 0)
			b.Pool.Each(min(diagonal+1, down)-first, func(_, n int) {
				x, y := nth(diagonal-first-n, 0, across, westward), nth(first+n, 0, down, northward)
				tile := image.Rect(x*side, y*side, min((x+1)*side, b.Width), min((y+1)*side, b.Height))
				if done[y*across+x].Swap(true) || !b.sweep(values, step, tile, westward, northward) {
					return
				}
				for d := -1; d <= 1; d++ {
					done[y*across+b.foldCell(x+d, across)].Store(false)
					done[b.foldCell(y+d, down)*across+x].Store(false)
				}
			})
		}
	}
}

// nth returns the nth number from from up to to, counted from the end if back is set.
func nth(n, from, to int, back bool) int {
	if back {
		return to - 1 - n
	}
	return from + n
}

func (b *Builder) sweep(values []float32, step func(cell int) float32, tile image.Rectangle,
	westward, northward bool) (changed bool) {
	for row := range tile.Dy() {
		y := nth(row, tile.Min.Y, tile.Max.Y, northward)
		here := values[y*b.Width:]
		north := values[b.foldCell(y-1, b.Height)*b.Width:]
		south := values[b.foldCell(y+1, b.Height)*b.Width:]
		for column := range tile.Dx() {
			x := nth(column, tile.Min.X, tile.Max.X, westward)
			west, east := x-1, x+1
			if west < 0 || east == b.Width {
				west, east = b.foldCell(west, b.Width), b.foldCell(east, b.Width)
			}
			across, down := portable.Least(here[west], here[east]), portable.Least(north[x], south[x])
			lowest := portable.Least(across, down)
			if lowest >= here[x] {
				continue
			}
			rise := float64(step(y*b.Width + x))
			gap := math.Abs(float64(across - down))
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
