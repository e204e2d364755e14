// Package brush works out what one dab of a brush does to a map.
//
// A dab is defined by its position on the map, not by cells, so that grids of different sizes agree.
package brush

import (
	"math"

	"github.com/gully/gully/internal/pool"
)

const (
	// leastRadius, in cells, makes a dab cover a few cells wherever it falls.
	leastRadius = 1.25
	// Above smallRadius cells, sampling changes a dab's volume by under 0.1%, which needs no correction.
	smallRadius = 16
)

// Grid is the layout of a map.
type Grid struct {
	Width, Height int
	CellSize      float64 // metres
	Wrap          bool
	Pool          *pool.Pool
}

// Dab is one touch of a brush. sim.Stroke and sim.Dab document its fields.
type Dab struct {
	East, South, Height       float64
	Radius, Strength, Falloff float64
	Rugged                    float64
}

// Cells is a dab's radius on the grid.
func (g Grid) Cells(d Dab) float64 { return float64(d.Radius * float64(max(g.Width, g.Height))) }

// disc is a dab in cells. Its weight is 1 within the core, and falls smoothly to 0 across the fade.
type disc struct {
	x, y, core, fade float64
	// gain corrects the volume, which widening and sampling have changed.
	gain float32
}

func (g Grid) disc(d Dab) disc {
	radius := g.Cells(d)
	fade := float64(radius * d.Falloff)
	c := disc{
		x:    float64(d.East*float64(g.Width)) - 0.5,
		y:    float64(d.South*float64(g.Height)) - 0.5,
		core: radius - fade,
		fade: fade,
		gain: 1,
	}
	area := math.Pi * (float64(c.core*(c.core+fade)) + float64(0.3*fade*fade))
	if fade < 1 { // a sharper edge would alias
		c.core = max(c.core-float64((1-fade)/2), 0)
		c.fade = 1
	}
	c.fade = max(c.fade, leastRadius-c.core)
	if radius < smallRadius {
		var sum float64
		w := c.bounds(0)
		for y := range w.Height {
			for x := range w.Width {
				sum += float64(c.weight(float64(w.X+x)-c.x, float64(w.Y+y)-c.y))
			}
		}
		c.gain = float32(area / sum)
	}
	return c
}

// weight is the disc's weight at an offset from its centre.
func (c *disc) weight(east, south float64) float32 {
	square := float64(east*east) + float64(south*south)
	outer := c.core + c.fade
	switch {
	case square <= c.core*c.core:
		return 1
	case square >= outer*outer:
		return 0
	}
	t := (outer - math.Sqrt(square)) / c.fade
	return float32(t * t * (3 - float64(2*t)))
}

// bounds returns the cells within apron cells of the disc.
func (c *disc) bounds(apron float64) Window {
	reach := c.core + c.fade + apron
	x, y := int(math.Ceil(c.x-reach)), int(math.Ceil(c.y-reach))
	return Window{x, y, int(math.Floor(c.x+reach)) - x + 1, int(math.Floor(c.y+reach)) - y + 1}
}

// eachCell visits the cells of a patch that the disc reaches, with their weights.
func (g Grid) eachCell(c disc, p Patch, visit func(value *float32, x, y int, weight float32)) {
	g.Pool.Rows(p.Height, p.Width, func(_, from, to int) {
		for row := from; row < to; row++ {
			values := p.Values[row*p.Width:][:p.Width]
			y := p.Y + row
			for i := range values {
				if weight := c.weight(float64(p.X+i)-c.x, float64(y)-c.y); weight > 0 {
					visit(&values[i], p.X+i, y, weight)
				}
			}
		}
	})
}

// blend interpolates linearly, and returns exactly to at a share of 1.
func blend(from, to, share float32) float32 {
	if share >= 1 {
		return to
	}
	return from + float32(share*(to-from))
}
