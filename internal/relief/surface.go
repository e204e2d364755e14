package relief

import (
	"context"
	"math"
	"runtime"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/sim"
)

// SurfaceChannels is the length of a cell in the rows of a [Surface]: red, green and blue in sRGB from 0 to 1,
// and then the shares of the four [Materials], which add up to 1.
const SurfaceChannels = 7

// Materials names what the ground of one of [Palettes] is made of. Where it has snow, sand counts as soil.
func Materials(palette string) [4]string {
	if landscapeOf(palette).snowLine > 0 {
		return [4]string{"rock", "grass", "soil", "snow"}
	}
	return [4]string{"rock", "grass", "soil", "sand"}
}

// landscapeOf lends the first landscape's materials to a palette that has none.
func landscapeOf(palette string) *palette {
	if slices.Contains(Palettes(), palette) && paletteOf(palette).plain == nil {
		return paletteOf(palette)
	}
	return &palettes()[0]
}

// Surface is the terrain without light or shadow, for another renderer to light.
type Surface struct {
	scene   *scene
	colours *palette
	margin  int // cells that have been added on each side, from the opposite one
	lit     litMap
	ground  grid.Map
	water   waterMap
}

// NewSurface surveys a snapshot, which should have the default view's layers. If it wraps, so does the surface.
func NewSurface(ctx context.Context, snapshot *sim.Snapshot, palette string, wraps bool) (*Surface, error) {
	view := DefaultView()
	view.Palette = palette
	if err := view.Check(); err != nil {
		return nil, err
	}
	workers := pool.New(runtime.GOMAXPROCS(0))
	defer workers.Close()
	s := newScene(ctx, snapshot, snapshot.Layer, view, 1, 1)
	u := &Surface{scene: s, colours: s.palette}
	s.palette = landscapeOf(palette)
	if wraps {
		u.margin = min(max(4, s.cells()/12), s.ground.Width/2, s.ground.Height/2)
		s.surround(u.margin)
	}
	u.ground = s.ground
	if s.water != nil {
		u.ground, u.water = s.mapWater(s.cells(), workers)
	}
	u.lit.width, u.lit.height = u.ground.Width, u.ground.Height
	u.lit.survey.update(s, u.ground, workers)
	if ctx.Err() == nil && u.colours.plain == nil {
		u.lit.mapRivers(s)
	}
	return u, ctx.Err()
}

// surround continues a wrapping scene on all sides.
func (s *scene) surround(margin int) {
	old, layer := s.ground, s.layer
	s.ground.Width, s.ground.Height = old.Width+2*margin, old.Height+2*margin
	grow := func(values []float32) []float32 {
		if values == nil {
			return nil
		}
		grown := make([]float32, 0, s.ground.Width*s.ground.Height)
		for y := -margin; y < old.Height+margin; y++ {
			row := values[(y+old.Height)%old.Height*old.Width:][:old.Width]
			grown = append(append(append(grown, row[old.Width-margin:]...), row...), row[:margin]...)
		}
		return grown
	}
	s.ground.Values, s.water = grow(old.Values), grow(s.water)
	s.layer = func(name string) []float32 { return grow(layer(name)) }
	s.sizeX, s.sizeY = float64(s.ground.Width)/float64(s.cells()), float64(s.ground.Height)/float64(s.cells())
}

// Rows returns a function that gives row y, which is good until its next call. Each goroutine needs its own.
func (u *Surface) Rows() func(y int) []float32 {
	paint := u.painter()
	if u.margin == 0 {
		return paint
	}
	// Noise does not wrap. Ground beside a border has been painted twice, and one coat fades into the other across it.
	m, width, height := u.margin, u.ground.Width-2*u.margin, u.ground.Height-2*u.margin
	twin := func(i, cells int) (at int, share float32) {
		fade := float32(m) / 2
		if i < cells/2 {
			return i + cells + m, ease(0.5 - (float32(i)+0.5)/fade)
		}
		return i - cells + m, ease(0.5 - (float32(cells-i)-0.5)/fade)
	}
	out := make([]float32, SurfaceChannels*width)
	add := func(row []float32, weight float32) {
		for x := range width {
			other, share := twin(x, width)
			for c := range SurfaceChannels {
				value := row[(x+m)*SurfaceChannels+c]
				if share > 0 {
					value += (row[other*SurfaceChannels+c] - value) * share
				}
				out[x*SurfaceChannels+c] += weight * value
			}
		}
	}
	return func(y int) []float32 {
		clear(out)
		other, share := twin(y, height)
		add(paint(y+m), 1-share)
		if share > 0 {
			add(paint(other), share)
		}
		return out
	}
}

func (u *Surface) painter() func(y int) []float32 {
	s, p, v, width := u.scene, u.colours, &u.lit.survey, u.ground.Width
	b, land, sites := newBrush(s, u.ground), s.land(), magnifier(v.sites, v.width, width, u.ground.Height, mixSites)
	b.covers = make([]cover, width)
	coats, wets, out := make([]coat, width), make([]float32, width), make([]float32, SurfaceChannels*width)
	return func(y int) []float32 {
		for x := range b.covers {
			b.covers[x] = cover{sand: 1} // the brush skips the sea's bed
		}
		b.paint(coats, sites(y), y)
		if u.water.depths != nil {
			u.water.coverRow(wets, y)
		}
		for x, height := range rowOf(u.ground, y) {
			paint, c, texel := coats[x].paint, &b.covers[x], y*width+x
			var stream float32
			if p.plain != nil {
				paint = p.plain.at(float32((float64(height) - land.foot) / max(land.top-land.foot, 1e-9)))
			} else if len(u.lit.rivers) > 0 {
				stream = float32(u.lit.rivers[texel]) * (1.0 / 255) / (1 + 5*(b.east[x]*b.east[x]+b.south[x]*b.south[x]))
				paint = paint.mix(p.river, stream)
			}
			if wets[x] > 0 {
				paint = paint.mix(u.water.colour(p, texel, height > land.sea, 0), wets[x])
			}
			cell := out[x*SurfaceChannels:][:SurfaceChannels]
			cell[0], cell[1], cell[2] = screenShare(paint.r), screenShare(paint.g), screenShare(paint.b)
			c.shares(cell[3:], max(stream, wets[x]), s.palette.snowLine > 0)
		}
		return out
	}
}

func screenShare(light float32) float32 {
	return float32(faithful.of(max(light, 0))) * (1.0 / math.MaxUint8)
}

// shares lays the materials over one another as paint does. What water hides is a bed of sand.
func (c *cover) shares(out []float32, wet float32, snowy bool) {
	rock, grass, soil, last := float32(0), float32(0), float32(1), float32(0)
	hide := func(share float32) {
		rock, grass, soil, last = rock*(1-share), grass*(1-share), soil*(1-share), last*(1-share)
	}
	laySand := func(share float32) {
		hide(share)
		if snowy {
			soil += share
		} else {
			last += share
		}
	}
	laySand(c.silt)
	meadow, scree := c.grass*(1-0.14*c.silt), 0.85*c.scree
	hide(meadow)
	grass += meadow
	hide(scree)
	soil += scree
	hide(c.rock)
	rock += c.rock
	hide(c.wood)
	grass += c.wood
	laySand(c.sand)
	hide(c.snow)
	last += c.snow
	laySand(wet)
	out[0], out[1], out[2], out[3] = rock, grass, soil, last
}
