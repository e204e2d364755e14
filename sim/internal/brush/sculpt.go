package brush

import (
	"math"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/mask"
	"github.com/gully/gully/sim/internal/noise"
)

const (
	// riseShare is the share of its radius by which a full dab raises the ground.
	riseShare = 0.1
	// smoothing is the standard deviation of what a dab averages, as a share of its radius.
	smoothing = 0.25
	// A blur is worked out on a grid on which its deviation is at most about this many cells.
	blurCells = 8
)

// Raise returns the ground under a dab, raised. A strength below 0 lowers it. The seed picks the ridges of a rugged
// dab.
func (g Grid) Raise(heights Reader, d Dab, seed uint32) Patch {
	var ridges *noise.Ridges
	if d.Rugged > 0 {
		ridges = noise.NewRidges(seed, d.Radius, g.Width, g.Height, g.Wrap)
	}
	c := g.disc(d)
	p := g.read(heights, g.clip(c.bounds(0)))
	metres := c.gain * float32(riseShare*d.Strength*g.Cells(d)*g.CellSize)
	g.eachCell(c, p, func(height *float32, x, y int, weight float32) {
		if ridges != nil {
			weight = float32(weight * float32(1+float64(d.Rugged*ridges.At(x, y))))
		}
		if raised := *height + float32(weight*metres); grid.IsHeight(raised) {
			*height = raised
		}
	})
	return p
}

// approach moves the values under a dab towards a goal, by its strength.
func (g Grid) approach(s Reader, d Dab, c disc, goal func(x, y int) float32) Patch {
	p := g.read(s, g.clip(c.bounds(0)))
	strength := float32(d.Strength)
	if g.Cells(d) < leastRadius {
		strength *= portable.Least(c.gain, 1)
	}
	g.eachCell(c, p, func(value *float32, x, y int, weight float32) {
		*value = blend(*value, goal(x, y), weight*strength)
	})
	return p
}

// Flatten returns the ground under a dab, nearer to its height.
func (g Grid) Flatten(heights Reader, d Dab) Patch {
	return g.approach(heights, d, g.disc(d), func(int, int) float32 { return float32(d.Height) })
}

// Smooth returns the ground under a dab, nearer to its mean around each cell.
func (g Grid) Smooth(heights Reader, d Dab) Patch {
	c := g.disc(d)
	deviation := smoothing * max(g.Cells(d), leastRadius)
	if w := g.clip(c.bounds(0)); w.Width*w.Height == 0 {
		return Patch{}
	}
	block := int(math.Ceil(deviation / blurCells))
	mean := g.coarsen(heights, g.around(c, float64(3*deviation)+1), block)
	g.blur(mean.Patch, deviation/float64(block))
	return g.approach(heights, d, c, mean.at)
}

func (g Grid) blur(p Patch, deviation float64) {
	on := mask.Builder{Map: grid.Map{Width: p.Width, Height: p.Height}, Pool: g.Pool}
	on.Blur(p.Values, float64(deviation*deviation))
}

// PaintMask returns a mask under a dab, with the strength added. A strength below 0 darkens it. With whole, a cell takes
// the greatest weight anywhere inside it, so that the thinnest line survives on any grid.
func (g Grid) PaintMask(white Reader, d Dab, whole bool) Patch {
	c := g.disc(d)
	strength := float32(d.Strength)
	add := func(value *float32, weight float32) { *value = portable.Clamp(*value+float32(weight*strength), 0, 1) }
	p := g.read(white, g.clip(c.bounds(1)))
	if !whole {
		if g.Cells(d) < leastRadius {
			strength *= c.gain
		}
		g.eachCell(c, p, func(value *float32, _, _ int, weight float32) { add(value, weight) })
		return p
	}
	c.fade = float64(g.Cells(d) * d.Falloff)
	c.core = g.Cells(d) - c.fade
	gap := func(cell int, centre float64) float64 { return max(math.Abs(float64(cell)-centre)-0.5, 0) }
	for i := range p.Values {
		add(&p.Values[i], c.weight(gap(p.X+i%p.Width, c.x), gap(p.Y+i/p.Width, c.y)))
	}
	return p
}
