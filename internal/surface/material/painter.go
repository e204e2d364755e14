package material

import (
	"math"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/surface/colour"
	"github.com/gully/gully/internal/surface/f32"
	"github.com/gully/gully/internal/surface/gridmath"
)

// Texel is a point of the surface before it is lit.
type Texel struct {
	Albedo      colour.RGB // of a landscape
	Bump        float32    // what the material's roughness adds to the cosine of the sun's angle
	Sky, Hollow float32    // as in a Site
}

// Land is the measures of a terrain that a palette is fitted to.
type Land struct {
	Low, High  float64 // the metres at the palette's ends. Low is above any sea, so that a coast has lowland colours
	Sea        float32 // any surface below these metres is the sea's; -Inf if there is none
	FlatSea    bool    // whether the heights hold the sea's surface, and not its bed
	MeanSlope  float32
	SlopeScale float32 // at most 1: where all the land is steep, only its steepest parts are cliffs
	Cells      int     // along the longer side
}

// Painter gives a landscape its materials, a row at a time. Each thread needs its own.
type Painter struct {
	East, South []float32 // the slopes of the last row
	Covers      []Cover   // of the last row; filled in only if it is not nil

	palette    *Palette
	land       Land
	heights    grid.Map
	side       int
	draft      bool
	sunX, sunY float64
	slopeScale float32 // the land's, and more on a shrunken map, whose slopes are gentler
	// Noise that is finer than the texels fades out, as it would in a photograph.
	mottling, speckling float32

	mottle, speckle               []float32
	sunwardMottle, sunwardSpeckle []float32 // the same, a step nearer the sun
}

// NewPainter paints a texel for each of the heights. sunX and sunY are a unit step towards the sun, east and south.
func NewPainter(palette *Palette, land Land, heights grid.Map, sunX, sunY float64, draft bool) *Painter {
	p := &Painter{
		palette: palette, land: land, heights: heights, side: gridmath.Side(heights),
		draft: draft, sunX: sunX, sunY: sunY, slopeScale: land.SlopeScale,
	}
	if p.side < land.Cells {
		p.slopeScale *= f32.Clamp(land.MeanSlope/gridmath.MeanSlope(heights), 1, 1.5)
	}
	p.mottling = float32(min(1, math.Sqrt(float64(p.side)/mottleSamples)))
	if p.side > speckleSamples/4 && !draft {
		p.speckling = min(1, float32(p.side)/speckleSamples)
	}
	for _, row := range []*[]float32{&p.East, &p.South, &p.mottle, &p.speckle, &p.sunwardMottle, &p.sunwardSpeckle} {
		*row = make([]float32, heights.Width)
	}
	return p
}

// Paint sets the albedo and the bump of row y.
func (p *Painter) Paint(texels []Texel, sites []Site, y int) {
	gridmath.Slopes(p.East, p.South, p.heights, y)
	mottles().mapRow(p.mottle, y, p.side, mottleSamples, 0, 0)
	bumpy := p.speckling > 0
	if bumpy {
		mottles().mapRow(p.sunwardMottle, y, p.side, mottleSamples, p.sunX, p.sunY)
		speckles().mapRow(p.speckle, y, p.side, speckleSamples, 0, 0)
		speckles().mapRow(p.sunwardSpeckle, y, p.side, speckleSamples, p.sunX, p.sunY)
	}
	low, perMetre := float32(p.land.Low), float32(1/max(p.land.High-p.land.Low, 1e-9))
	face := crags()
	perTexel := cragSamples / float32(p.side)
	perRise := 1.3 * perTexel / float32(p.heights.CellSize) // crags are wider than they are high, as ledges are
	hasSea := !math.IsInf(float64(p.land.Sea), -1)
	here := point{aboveSea: 1}
	for x, height := range gridmath.Row(p.heights, y) {
		if height < p.land.Sea {
			texels[x].Albedo = p.palette.sand
			texels[x].Bump = 0
			if p.Covers != nil {
				p.Covers[x] = Cover{sand: 1}
			}
			continue
		}
		east, south := p.East[x], p.South[x]
		slope := f32.Sqrt(east*east + south*south)
		here.site = &sites[x]
		here.up = (height - low) * perMetre
		here.slope = slope * p.slopeScale
		here.shady = south / (0.5 + slope)
		here.mottle = p.mottle[x] * p.mottling
		here.speckle = p.speckle[x] * p.speckling
		here.crag = 0
		if hasSea {
			here.aboveSea = here.up
		}
		var ledge float32
		if slope > 0.25 && !p.draft {
			u, v, w := float32(x)*perTexel, float32(y)*perTexel, (height-low)*perRise
			eastward := east * east / (slope * slope)
			weight := f32.Ease(slope*4-1) * p.mottling
			here.crag = weight * face.onFace(u, v, w, eastward)
			if bumpy {
				ledge = here.crag - weight*face.onFace(u+float32(p.sunX), v+float32(p.sunY), w+0.7, eastward)
			}
		}
		c := p.palette.cover(&here)
		if p.Covers != nil {
			p.Covers[x] = c
		}
		texels[x].Albedo = p.palette.albedo(&here, &c)
		if bumpy {
			mottle := (p.mottle[x] - p.sunwardMottle[x]) * p.mottling
			speckle := (p.speckle[x] - p.sunwardSpeckle[x]) * p.speckling
			texels[x].Bump = c.bump(ledge, mottle, speckle)
		}
	}
}
