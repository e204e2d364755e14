package thing

import "github.com/gully/gully/internal/portable"

const (
	spriteSide = 256
	// spriteReach is the radii from a sprite's middle to its edges, as boughs and clumps stray beyond one.
	spriteReach = 1.25
)

// sprite is a shape from straight above, at spriteSide texels and at each half of that down to one.
type sprite [][]spot

// spot is a texel of a sprite: its cover, and that times its normal's three parts and its openness.
type spot [5]float32

func (s *spot) add(other *spot, share float32) {
	for i, value := range other {
		s[i] += share * value
	}
}

func newSprite(m *Mesh) sprite {
	s := sprite{rasterise(m)}
	for side := spriteSide / 2; side > 0; side /= 2 {
		half := make([]spot, side*side)
		for i := range s[len(s)-1] {
			x, y := i%(2*side), i/(2*side)
			half[y/2*side+x/2].add(&s[len(s)-1][i], 0.25)
		}
		s = append(s, half)
	}
	return s
}

// rasterise keeps the highest surface above the ground in each texel.
func rasterise(m *Mesh) []spot {
	spots := make([]spot, spriteSide*spriteSide)
	heights := make([]float32, len(spots))
	for i := 0; i < len(m.Indices); i += 3 {
		var corners [3]Vertex
		var xs, ys [3]float32
		for n := range corners {
			corners[n] = m.Vertices[m.Indices[i+n]]
			xs[n] = (corners[n].Place[0]/spriteReach+1)*spriteSide/2 - 0.5
			ys[n] = (corners[n].Place[1]/spriteReach+1)*spriteSide/2 - 0.5
		}
		area := (xs[1]-xs[0])*(ys[2]-ys[0]) - (xs[2]-xs[0])*(ys[1]-ys[0])
		left, right := span(min(xs[0], xs[1], xs[2]), max(xs[0], xs[1], xs[2]), 0, spriteSide)
		top, bottom := span(min(ys[0], ys[1], ys[2]), max(ys[0], ys[1], ys[2]), 0, spriteSide)
		for y := top; y < bottom && area > 0; y++ {
			for x := left; x < right; x++ {
				var here spot
				var height, least float32
				for n, v := range corners {
					a, b := (n+1)%3, (n+2)%3
					share := ((xs[a]-float32(x))*(ys[b]-float32(y)) - (xs[b]-float32(x))*(ys[a]-float32(y))) / area
					least = min(least, share)
					height += share * v.Place[2]
					here.add(&spot{1, v.Normal[0], v.Normal[1], v.Normal[2], v.Open}, share)
				}
				if at := y*spriteSide + x; least > -1e-4 && height > heights[at] {
					spots[at], heights[at] = here, height
				}
			}
		}
	}
	return spots
}

// span returns the whole numbers from one place to another, within some bounds. The end is not one of them.
func span(from, to float32, low, high int) (first, end int) {
	within := func(at float32) int { return int(portable.Clamp(at, float32(low), float32(high))) }
	return within(from + 1), within(to + 1)
}

// levelFor returns the texels that suit a radius in pixels, and how many there are along a side.
func (s sprite) levelFor(radius float32) (spots []spot, side int) {
	level := 0
	for level+1 < len(s) && float32(int(spriteSide)>>level) > 1.5*2*spriteReach*radius {
		level++
	}
	return s[level], spriteSide >> level
}

// sample interpolates at a place in radii from the middle. Beyond the texels there is nothing.
func sample(spots []spot, side int, x, y float32) (s spot) {
	u, v := (x/spriteReach+1)*float32(side)/2+0.5, (y/spriteReach+1)*float32(side)/2+0.5
	if u < 0 || v < 0 {
		return s
	}
	column, row := int(u), int(v)
	u, v = u-float32(column), v-float32(row)
	for n, share := range [4]float32{(1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v} {
		if x, y := column-1+n&1, row-1+n>>1; uint(x) < uint(side) && uint(y) < uint(side) {
			s.add(&spots[y*side+x], share)
		}
	}
	return s
}
