package relief

import (
	"math"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
)

// Depths, as multiples of the least that hides the ground.
const (
	filmDepth = 0.2 // rain that is no deeper does not show
	halfDeep  = 40  // takes the middle colour, unless the water is far deeper elsewhere
)

// hidingDepth is the metres of water that hide the ground: 0.4 on cells of 20 m, and 0.04 on cells of 0.2 m.
// Streams shrink more slowly than the cells that drain into them.
func hidingDepth(cellSize float64) float32 { return float32(0.4 * math.Sqrt(cellSize/20)) }

// waterMap is the water on each texel of the lit map.
type waterMap struct {
	width, height int
	hiding        float32
	halfDeep      float32   // the metres that take the middle colour
	surf          float32   // from 0 on ponds to 1 on a sea
	leastSea      float32   // the metres that the sea is coloured for, at least
	depths        []float32 // in metres
	// Lakes and the sea are drawn from their depth, which gives them exact shores. That would break
	// a stream one cell wide into beads, so the rest is drawn from how well it hides each cell.
	standing []float32 // nil if texels are larger than cells
	wetness  []float32
}

// flooded returns the heights with the water on top.
func (s *scene) flooded() grid.Map {
	surface := s.ground
	if s.water != nil {
		surface.Values = make([]float32, len(s.water))
		for i, depth := range s.water {
			surface.Values[i] = s.ground.Values[i] + depth
		}
	}
	return surface
}

// mapWater returns the surface and the water with that many texels along the longer side.
func (s *scene) mapWater(side int, workers *pool.Pool) (surface grid.Map, w waterMap) {
	s = s.withSeaBed()
	depths := s.resampled(s.water, side, workers)
	w = waterMap{width: depths.Width, height: depths.Height, hiding: hidingDepth(s.ground.CellSize), depths: depths.Values}
	deepest := float32(depths.Range().High)
	w.halfDeep, w.surf = max(halfDeep*w.hiding, deepest/7), ease(deepest/(halfDeep*w.hiding)-1)
	if s.land().flatSea {
		w.leastSea = w.halfDeep
	}
	wetness := make([]float32, len(s.water))
	workers.Rows(s.ground.Height, s.ground.Width, func(_, from, to int) {
		for i := from * s.ground.Width; i < to*s.ground.Width; i++ {
			wetness[i] = clamp(w.wetnessOf(s.water[i]), 0, 1)
		}
	})
	if side >= s.cells() {
		shores, standing := s.traceShores(filmDepth*w.hiding, workers)
		s.partStreams(wetness, standing)
		w.standing = s.resampled(shores, side, workers).Values
		if side > s.cells() {
			s.confine(&w, standing, workers)
		}
	}
	w.wetness = s.resampled(wetness, side, workers).Values
	if side <= s.cells() {
		return s.resampled(s.surface().Values, side, workers), w
	}

	// Magnified as one, the surface would ripple beside each shore.
	surface = s.resampled(s.ground.Values, side, workers)
	for i, depth := range w.standing {
		surface.Values[i] += max(depth, w.wetness[i]*w.depths[i], 0)
	}
	return surface, w
}

// wetnessOf is 0 for a film and 1 for the hiding depth.
func (w *waterMap) wetnessOf(depth float32) float32 {
	return (depth/w.hiding - filmDepth) * (1 / (1 - filmDepth))
}

// coverRow sets the share of each texel of row y that water hides.
func (w *waterMap) coverRow(cover []float32, y int) {
	row := func(values []float32, y int) []float32 { return values[min(max(y, 0), w.height-1)*w.width:][:w.width] }
	copy(cover, row(w.wetness, y))
	if w.standing != nil {
		north, middle, south := row(w.standing, y-1), row(w.standing, y), row(w.standing, y+1)
		perChange := 1 / (2 * w.hiding)
		for x, depth := range middle {
			if depth == 0 {
				continue
			}
			// A shore, however steep, fades over one texel.
			across, down := middle[min(x+1, w.width-1)]-middle[max(x-1, 0)], south[x]-north[x]
			change := clamp(sqrt(across*across+down*down)*perChange, 1, math.MaxFloat32)
			if share := 0.5 + (w.wetnessOf(depth)-0.5)/change; share > cover[x] {
				cover[x] = share
			}
		}
	}
	for x, share := range cover {
		cover[x] = ease(share)
	}
}

// colour darkens with depth. In a landscape sand shows through the sea's shallows, and foam lines its shore; noise breaks that up.
func (w *waterMap) colour(p *palette, texel int, inland bool, noise float32) colour {
	depth := max(w.depths[texel], 0)
	if !inland {
		depth = max(depth, w.leastSea)
	}
	deep := depth / (depth + w.halfDeep)
	body := p.water.at(deep * 1.1)
	switch {
	case p.plain != nil:
		return body
	case inland:
		return p.river.mix(p.water.at(0.55+0.45*deep), ease(0.25+1.5*deep))
	}
	if deep*7 >= 1 && 1.1+1.3*noise <= deep*18 {
		return body.scaled(1 + 0.08*noise) // the open sea, as below but quicker
	}
	body = body.mix(p.sand.times(colour{0.6, 0.85, 0.8}), 0.5*ease(1-deep*7))
	return body.mix(snow, 0.55*w.surf*ease(1.1+1.3*noise-deep*18)).scaled(1 + 0.08*noise)
}

// rimDepths returns a grid of that size with the water's depth along its border, and 0 within.
func (s *scene) rimDepths(width, height int) []float32 {
	g, depths := s.ground, make([]float32, width*height)
	film := filmDepth * hidingDepth(g.CellSize)
	sample := func(x, y int) {
		if depth := s.water[(2*y+1)*g.Height/(2*height)*g.Width+(2*x+1)*g.Width/(2*width)]; depth > film {
			depths[y*width+x] = depth
		}
	}
	for x := range width {
		sample(x, 0)
		sample(x, height-1)
	}
	for y := range height {
		sample(0, y)
		sample(width-1, y)
	}
	return depths
}
