package earthwork

import (
	"math"

	"github.com/gully/gully/sim/internal/layout"
)

// Banks are smooth, so on fine cells a block of up to patchScales across is worked out at its corners alone, if that
// is right within patchError at its middle. Both are in a plan's scales.
const patchScales, patchError = 1.1, 0.004

// response is what the banks do at one place, and to slightly other ground there.
type response struct {
	ground, change float64 // ground is less the relief
	relief         float64 // the share of that which the banks have there
	levelling      float64 // the share of a bump that they take away
}

func (r response) towards(other response, share float64) response {
	return response{
		layout.Mix(r.ground, other.ground, share), layout.Mix(r.change, other.change, share),
		layout.Mix(r.relief, other.relief, share), layout.Mix(r.levelling, other.levelling, share),
	}
}

func (r response) changeOf(ground float64) float64 {
	return r.change - float64(r.levelling*(ground-r.ground))
}

func (g *grader) responseAt(x, y int, near *nearby) response {
	c := g.target(x, y)
	g.grade(&c, near)
	r := response{change: c.height - c.ground, relief: c.radius / g.rounding}
	r.ground = c.ground - float64(r.relief*g.relief.at(c.at))
	bump := float64(g.rounding / 8)
	r.levelling = (r.change - g.bankChange(r.ground+bump, near.pieces, c.radius)) / bump
	return r
}

// layPatch lays a block that is clear of all beds and waters from its corners, and reports whether it could.
func (g *grader) layPatch(b block, near *nearby) bool {
	const mostUneven = 0.3 // of the levelling
	east, south := g.end(b)
	if float64(b.side)*g.cell > patchScales*g.scale || east-b.x < b.side || south-b.y < b.side {
		return false
	}
	var corners [4]response
	low, high := infinity, -infinity
	for i := range corners {
		corners[i] = g.responseAt(b.x+i%2*(b.side-1), b.y+i/2*(b.side-1), near)
		if low, high = least(low, corners[i].levelling), most(high, corners[i].levelling); high-low > mostUneven {
			return false
		}
	}
	share := func(cells int) float64 { return float64(cells) / float64(b.side-1) }
	row := func(y int) (first, last response) {
		return corners[0].towards(corners[2], share(y)), corners[1].towards(corners[3], share(y))
	}
	half := b.side / 2
	middle := g.responseAt(b.x+half, b.y+half, near)
	first, last := row(half)
	if math.Abs(first.towards(last, share(half)).changeOf(middle.ground)-middle.change) > patchError*g.scale {
		return false
	}
	for y := range b.side {
		first, last := row(y)
		for x := range b.side {
			c, r := g.target(b.x+x, b.y+y), first.towards(last, share(x))
			ground := c.ground
			if high > 0 {
				ground -= float64(r.relief * g.relief.at(c.at))
			}
			if c.height = c.ground + r.changeOf(ground); c.height != c.ground {
				g.finish(&c, near)
			}
		}
	}
	return true
}
