package relief

import (
	"math"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
)

// coat is a texel before it is lit.
type coat struct {
	paint       colour  // of a landscape
	bump        float32 // what the material's roughness adds to the cosine of the sun's angle
	sky, hollow float32 // as in a site
}

// coater returns a function that gives the coats of row y, which are good until its next call. Each thread needs its own.
type coater func() func(y int) []coat

// coater coats each texel of ground. A draft coats a smaller map and interpolates, as materials cost far more than light.
func (s *scene) coater(v *survey, ground grid.Map, workers *pool.Pool) coater {
	side := s.halved(min(2*s.draftSide, max(ground.Width, ground.Height)))
	if !s.Draft || side == max(ground.Width, ground.Height) {
		return s.fineCoater(v, ground)
	}
	small := s.shrunk(ground, side, workers)
	fine, coats := s.fineCoater(v, small), make([]coat, len(small.Values))
	workers.Rows(small.Height, small.Width, func(_, from, to int) {
		for y, row := from, fine(); y < to; y++ {
			copy(coats[y*small.Width:], row(y))
		}
	})
	return func() func(int) []coat { return magnifier(coats, small.Width, ground.Width, ground.Height, mixCoats) }
}

func mixCoats(out, from, to []coat, at []sample) {
	for x, c := range at {
		a, b, share := &from[c.first], &to[c.second], float32(c.share)*(1.0/256)
		out[x] = coat{paint: a.paint.mix(b.paint, share), sky: a.sky + (b.sky-a.sky)*share, hollow: a.hollow + (b.hollow-a.hollow)*share}
	}
}

func (s *scene) fineCoater(v *survey, ground grid.Map) coater {
	return func() func(int) []coat {
		sites, coats := magnifier(v.sites, v.width, ground.Width, ground.Height, mixSites), make([]coat, ground.Width)
		var b *brush
		if s.isLandscape() {
			b = newBrush(s, ground)
		}
		return func(y int) []coat {
			row := sites(y)
			for x := range row {
				coats[x].sky, coats[x].hollow = row[x].sky, row[x].hollow
			}
			if b != nil {
				b.paint(coats, row, y)
			}
			return coats
		}
	}
}

// brush paints the rows of a landscape.
type brush struct {
	*scene
	surface grid.Map
	side    int
	easing  float32 // the land's, and more on a shrunken map, whose slopes are gentler
	// Noise that is finer than the texels fades out, as it would in a photograph.
	mottling, speckling float32

	east, south     []float32
	mottle, speckle []float32
	bumps, crowns   []float32 // the same two, a step nearer the sun
	covers          []cover   // of the last row, if they are wanted
}

func newBrush(s *scene, surface grid.Map) *brush {
	b := &brush{scene: s, surface: surface, side: max(surface.Width, surface.Height)}
	b.easing = s.land().easing
	if b.side < s.cells() {
		b.easing *= clamp(s.land().slope/meanSlope(surface), 1, 1.5)
	}
	b.mottling = float32(min(1, math.Sqrt(float64(b.side)/mottleSamples)))
	if b.side > speckleSamples/4 && !s.Draft {
		b.speckling = min(1, float32(b.side)/speckleSamples)
	}
	for _, row := range []*[]float32{&b.east, &b.south, &b.mottle, &b.speckle, &b.bumps, &b.crowns} {
		*row = make([]float32, surface.Width)
	}
	return b
}

func (b *brush) paint(coats []coat, sites []site, y int) {
	land, sunward, face, bumpy := b.land(), compass(b.SunBearing, 0), crags(), b.speckling > 0
	foot, perMetre := float32(land.foot), float32(1/max(land.top-land.foot, 1e-9))
	perTexel := cragSamples / float32(b.side)
	perRise := 1.3 * perTexel / float32(b.surface.CellSize) // crags are wider than they are high, as ledges are
	slopes(b.east, b.south, b.surface, y)
	mottles().mapRow(b.mottle, y, b.side, mottleSamples, vector{})
	if bumpy {
		mottles().mapRow(b.bumps, y, b.side, mottleSamples, sunward)
		speckles().mapRow(b.speckle, y, b.side, speckleSamples, vector{})
		speckles().mapRow(b.crowns, y, b.side, speckleSamples, sunward)
	}
	here, coast := spot{ashore: 1}, !math.IsInf(float64(land.sea), -1)
	for x, height := range rowOf(b.surface, y) {
		if height < land.sea {
			coats[x].paint, coats[x].bump = b.palette.sand, 0
			continue
		}
		east, south := b.east[x], b.south[x]
		slope := sqrt(east*east + south*south)
		here.site, here.up, here.slope, here.shady = &sites[x], (height-foot)*perMetre, slope*b.easing, south/(0.5+slope)
		here.mottle, here.speckle, here.crag = b.mottle[x]*b.mottling, b.speckle[x]*b.speckling, 0
		if coast {
			here.ashore = here.up
		}
		var ledge float32
		if slope > 0.25 && !b.Draft {
			u, v, w := float32(x)*perTexel, float32(y)*perTexel, (height-foot)*perRise
			eastward, weight := east*east/(slope*slope), ease(slope*4-1)*b.mottling
			here.crag = weight * face.onFace(u, v, w, eastward)
			if bumpy {
				ledge = here.crag - weight*face.onFace(u+float32(sunward.x), v+float32(sunward.y), w+0.7, eastward)
			}
		}
		c := b.palette.cover(&here)
		if b.covers != nil {
			b.covers[x] = c
		}
		coats[x].paint = b.palette.paint(&here, &c)
		if bumpy {
			coats[x].bump = c.roughen(ledge, (b.mottle[x]-b.bumps[x])*b.mottling, (b.speckle[x]-b.crowns[x])*b.speckling)
		}
	}
}

// land is what a palette is fitted to.
type land struct {
	foot, top float64 // the metres at its ends. They begin above a sea, so that a coast has the colours of lowland
	sea       float32 // all surfaces below these metres are the sea's; -Inf if there is none
	flatSea   bool    // whether the heights hold the sea's surface, and not its bed
	slope     float32 // the mean
	easing    float32 // the factor on slopes: where all the land is steep, only its steepest parts are cliffs
}

// measureLand gives a landscape the terrain's own range, so that its peaks keep their snow as they wear down.
func (s *scene) measureLand() land {
	l := land{foot: s.Low, top: s.High, sea: float32(math.Inf(-1)), slope: meanSlope(s.surface())}
	l.easing = 1 / max(1, 0.3+0.7*l.slope/usualSlope)
	if s.isLandscape() {
		l.foot, l.top = s.snapshot.Range()
	}
	if level := s.snapshot.SeaLevel(); !math.IsInf(level, -1) {
		l.sea = float32(level) + hidingDepth(s.ground.CellSize)
		l.flatSea = s.isSeaFlat()
		if level < l.top {
			l.foot = max(l.foot, level)
		}
	} else if s.water != nil { // deep water that is lower than all the land looks like a sea too
		bed, _ := s.snapshot.Range()
		if lowest := s.surface().Range().Low; lowest > bed && lowest < l.top {
			l.foot = max(l.foot, lowest)
			if hiding := hidingDepth(s.ground.CellSize); float32(lowest-bed) > hiding {
				l.sea = float32(lowest) + hiding
			}
		}
	}
	if s.isLandscape() {
		// One needle must not take the snow from all the rest.
		high := percentile(s.ground.Values, 99, func(height float32) (float32, bool) { return height, float64(height) >= l.foot })
		if high > l.foot {
			l.top = min(l.top, l.foot+1.1*(high-l.foot))
		}
	}
	if s.anchor != s {
		fitted := s.anchor.land()
		l.foot, l.top, l.easing = fitted.foot, fitted.top, fitted.easing
	}
	return l
}
