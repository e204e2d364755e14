package mask

import (
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/rowmath"
	"github.com/gully/gully/sim/internal/terrain"
)

// leastRelief, as a share of the longer side, scales the beds and the leeway on a map that is nearly flat.
const leastRelief = 0.02

// Builder builds masks from heights on one grid.
type Builder struct {
	grid.Map
	Frame  Frame
	Wrap   bool
	Relief float64 // metres; the same on every grid of a run
	Aspect float64 // of the ground, which the cells only approximate
	Seed   uint32
	Pool   *pool.Pool
}

// Layer is one mask, worked out.
type Layer struct {
	Levels []uint8   // of the lock, its freedom; nil if the mask is off
	Leeway []float32 // of the lock alone
}

// Finish feathers a mask's whiteness and turns it into levels. It overwrites white.
func (b *Builder) Finish(kind int, white []float32, s Source) (l Layer) {
	if kind == Lock {
		l.Levels, l.Leeway = b.lock(white, s.Values["feather"])
		return l
	}
	b.Feather(kind, white, s)
	return Layer{Levels: b.Levels(white)}
}

// Feather softens a mask's whiteness. The lock's feather lies outside its white, which stays locked.
func (b *Builder) Feather(kind int, white []float32, s Source) {
	if kind != Lock {
		b.blurMetres(white, s.Values["feather"])
	} else if s.Values["feather"] > b.CellSize {
		b.toFreedom(white, s.Values["feather"])
		b.invert(white)
	}
}

// Maps takes a layer for each of Kinds, and then that of the strata.
func (b *Builder) Maps(layers []Layer, sources []Source) *terrain.MaskMaps {
	return &terrain.MaskMaps{
		Freedom:  layers[Lock].Levels,
		Leeway:   layers[Lock].Leeway,
		Rain:     layers[Rain].Levels,
		Hardness: layers[Hardness].Levels,
		Uplift:   layers[Uplift].Levels,
		Bedded:   layers[Count].Levels,
		Strength: sources[Hardness].Values["strength"],
		Pool:     b.Pool,
	}
}

func (b *Builder) newMap() []float32 { return terrain.NewArray[float32](b.Width * b.Height) }

func (b *Builder) row(values []float32, y int) []float32 { return values[y*b.Width:][:b.Width] }

// eachPart gives each thread a part of the cells.
func (b *Builder) eachPart(job func(from, to int)) {
	b.Pool.Rows(b.Height, b.Width, func(_, from, to int) { job(from*b.Width, to*b.Width) })
}

func (b *Builder) invert(shares []float32) {
	b.eachPart(func(from, to int) { invert(shares[from:to]) })
}

func invert(shares []float32) { term{combine: replace, invert: true}.combineWith(shares, shares) }

func (b *Builder) clamp(shares []float32) {
	b.eachPart(func(from, to int) { rowmath.Clamp(shares[from:to], 0, 1) })
}

// Levels turns shares from 0 to 1 into those of a terrain.
func (b *Builder) Levels(shares []float32) []uint8 {
	p := &packing{shares, make([]uint8, len(shares))}
	b.eachPart(func(from, to int) { packRow(p, from, to) })
	return p.levels
}

type packing struct {
	shades []float32
	levels []uint8
}

//gully:kernel
func pack(p *packing, i int) {
	p.levels[i] = uint8(float32(portable.Clamp(p.shades[i], 0, 1)*terrain.White) + 0.5)
}

// side is the longer one, in metres.
func (b *Builder) side() float64 { return float64(max(b.Width, b.Height)) * b.CellSize }

// reliefOrLeast is the relief in metres, or the least that counts.
func (b *Builder) reliefOrLeast() float64 { return max(b.Relief, leastRelief*b.side()) }

// foldCell wraps or clamps a position along an axis. It may lie up to a map beyond the edge.
func (b *Builder) foldCell(at, cells int) int { return foldCell(at, cells, b.Wrap) }

func foldCell(at, cells int, wraps bool) int {
	if kernel.Clustered(wraps && (at < 0 || at >= cells)) {
		return (at + cells) % cells
	}
	return min(max(at, 0), cells-1)
}
