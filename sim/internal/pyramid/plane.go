package pyramid

import (
	"math"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/terrain"
)

// apron is the cells around a plane: a cubic reaches two, a meander less than three more, and the ring of an inherited
// map one.
const apron = 6

// plane is a level's map that can be read between its cells, and a little beyond them.
type plane struct {
	terrain *terrain.Terrain
	stride  int
	values  []float32
}

func newPlane(g *terrain.Terrain) *plane {
	stride := g.Width + 2*apron
	return &plane{g, stride, terrain.NewArray[float32](stride * (g.Height + 2*apron))}
}

func (p *plane) cell(x, y int) int { return (y+apron)*p.stride + x + apron }

// fill calls row for each row of the map, on any thread, and then fills the apron: by wrapping if the edges wrap, else
// by continuing the slopes if sloped is set, else by repeating the border.
func (p *plane) fill(sloped bool, row func(y int, out []float32)) *plane {
	p.terrain.Pool.Rows(p.terrain.Height, p.terrain.Width, func(_, from, to int) {
		for y := from; y < to; y++ {
			row(y, p.values[p.cell(0, y):][:p.terrain.Width])
			p.extend(p.cell(0, y), 1, p.terrain.Width, sloped)
		}
	})
	for x := range p.stride {
		p.extend(apron*p.stride+x, p.stride, p.terrain.Height, sloped)
	}
	return p
}

func (p *plane) extend(first, across, count int, sloped bool) {
	v := p.values
	last := first + (count-1)*across
	for d := across; d <= apron*across; d += across {
		switch {
		case p.terrain.Edges == terrain.Wrap:
			v[first-d], v[last+d] = v[last+across-d], v[first-across+d]
		case sloped:
			v[first-d], v[last+d] = 2*v[first]-v[first+d], 2*v[last]-v[last-d]
		default:
			v[first-d], v[last+d] = v[first], v[last]
		}
	}
}

func (p *plane) fillFromField(kind *field.Field) *plane {
	return p.fill(kind == field.Heights, func(y int, out []float32) { p.terrain.NextLevelRow(kind, y, out) })
}

// fillFromMap fills the plane from a map of its size.
func (p *plane) fillFromMap(values []float32, sloped bool) *plane {
	return p.fill(sloped, func(y int, out []float32) { copy(out, values[y*p.terrain.Width:]) })
}

// fillSlopes fills the plane with the length of the ground's gradient, in metres a cell, and returns the sum of that in
// units. Ridges count as steep, and so do valleys that have no floor.
func (p *plane) fillSlopes(heights *plane) (total int64) {
	const steepest = 1 << 28 // units
	sums := make([]int64, p.terrain.Height)
	perQuantum := float32(1 / p.terrain.Quantum)
	v := heights.values
	p.fill(false, func(y int, out []float32) {
		first := p.cell(0, y)
		done := p.terrain.VectorCells(len(out))
		if done > 0 {
			slopesAVX2(&sums[y], &out[0], &v[first], done, p.stride, math.Float32bits(perQuantum))
		}
		var sum int64
		for x := done; x < len(out); x++ {
			cell := first + x
			west, east := v[cell-1]-v[cell], v[cell+1]-v[cell]
			north, south := v[cell-p.stride]-v[cell], v[cell+p.stride]-v[cell]
			square := float32(0.5 *
				(float32(west*west) + float32(east*east) + float32(north*north) + float32(south*south)))
			out[x] = square * portable.Rsqrt(square)
			sum += int64(portable.Least(out[x]*perQuantum, steepest))
		}
		sums[y] += sum
	})
	for _, sum := range sums {
		total += sum
	}
	return total
}
