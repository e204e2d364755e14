package stack

import (
	"github.com/gully/gully/internal/rowmath"
	"github.com/gully/gully/sim/internal/mask"
	"github.com/gully/gully/sim/internal/param"
)

// relief is the noise that varies the colours, and roughens the ground.
type relief struct {
	patches, grain, crags, bands *mask.Node
	cliffs                       *mask.Node // from 0 to 1: where automatic crags and bands show
	// These are how the grain and the crags tilt towards the sun. They are nil if the ground is not lit, or the cells are
	// too coarse to show that.
	grainTilt, cragTilt *mask.Node
}

func newRelief(p *mask.Plan, sun mask.Step) relief {
	here := mask.Step{}
	r := relief{patches: p.Patches(), crags: p.Crags(here), bands: p.Bands()}
	r.grain = p.Derive(func(out []float32, in [][]float32) { rowmath.Mix(out, in[0], in[1], 0.33) },
		p.Speckle(here), p.Mottle(here))
	r.cliffs = p.Derive(func(out []float32, in [][]float32) {
		const from, to = 26, 46 // degrees
		rowmath.Fill(out, 1)
		rowmath.Darken(out, in[0], from, 1.0/(to-from))
	}, p.Measure(mask.Steepness))
	if sun == here || !p.HasSpeckle() {
		return r
	}
	r.grainTilt = p.Derive(func(out []float32, in [][]float32) {
		rowmath.Mix(out, in[1], in[2], 0.33)
		rowmath.AddScaled(out, in[0], out, -1)
	}, r.grain, p.Speckle(sun), p.Mottle(sun))
	r.cragTilt = p.Derive(func(out []float32, in [][]float32) { rowmath.AddScaled(out, in[0], in[1], -1) },
		r.crags, p.Crags(sun))
	return r
}

// amount is how much a material has of one kind of relief. One of the two is 0.
type amount struct{ everywhere, onCliffs float32 }

func reliefsOf(values param.Values, headroom float32) [4]amount {
	orAutomatic := func(key string, onCliffs float32) amount {
		if given, isGiven := values[key]; isGiven {
			return amount{everywhere: float32(given)}
		}
		return amount{onCliffs: onCliffs * headroom}
	}
	return [...]amount{
		{everywhere: float32(values["variation"]) * headroom}, {everywhere: float32(values["grain"]) * headroom},
		orAutomatic("crags", cliffCrags), orAutomatic("bands", cliffBands),
	}
}

// Row is a row of ground before it is lit.
type Row struct {
	Red, Green, Blue []float32 // in linear light
	Bump             []float32 // what its roughness adds to the cosine of the sun's angle
}

// painter has one goroutine's rows.
type painter struct {
	*Stack
	reader *mask.Reader
	Row
	// How much each cell has of each kind of relief.
	variation, grain, crags, bands []float32
	spare                          []float32
}

// Colours returns a function that gives row y, which is valid until its next call. Each goroutine needs its own.
func (s *Stack) Colours() func(y int) Row {
	p := &painter{Stack: s, reader: mask.NewReader()}
	sums := []*[]float32{&p.Red, &p.Green, &p.Blue, &p.variation, &p.grain, &p.crags, &p.bands}
	for _, row := range append(sums, &p.Bump, &p.spare) {
		*row = s.newRow()
	}
	weights := s.weights(p.reader)
	return func(y int) Row {
		for _, row := range sums {
			clear(*row)
		}
		for i, weight := range weights(y) {
			if weight != nil {
				p.add(&s.layers[i], weight, y)
			}
		}
		p.vary(y)
		return p.Row
	}
}

func (p *painter) read(n *mask.Node, y int) []float32 { return p.reader.Rows(n)(y) }

// add mixes a material in by its weight.
func (p *painter) add(l *layer, weight []float32, y int) {
	for i, sum := range [...][]float32{p.Red, p.Green, p.Blue} {
		if l.ramp.places == nil {
			rowmath.AddScaled(sum, sum, weight, l.ramp.channels[i][0])
		} else {
			rowmath.LookUp(p.spare, l.ramp.channels[i], p.read(l.ramp.places, y))
			rowmath.AddProduct(sum, weight, p.spare)
		}
	}
	for i, sum := range [...][]float32{p.variation, p.grain, p.crags, p.bands} {
		switch a := l.reliefs[i]; {
		case a.onCliffs > 0:
			rowmath.Scale(p.spare, p.read(p.relief.cliffs, y), 0, a.onCliffs)
			rowmath.AddProduct(sum, weight, p.spare)
		case a.everywhere > 0:
			rowmath.AddScaled(sum, sum, weight, a.everywhere)
		}
	}
}

// vary lightens and darkens the mixed colours, and works out the bump.
func (p *painter) vary(y int) {
	const (
		patchLight, patchWarmth = -0.45, -0.1 // things grow on the high patches, which are darker and cooler
		cragLight               = 0.4
		grainBump, cragBump     = 0.65, 1.35
	)
	r, light, patches := &p.relief, p.spare, p.variation
	rowmath.Multiply(patches, patches, p.read(r.patches, y))
	rowmath.Scale(light, patches, 1/patchLight, patchLight)
	rowmath.AddProduct(light, p.grain, p.read(r.grain, y))
	if !rowmath.IsZero(p.bands) {
		rowmath.AddProduct(light, p.bands, p.read(r.bands, y))
	}
	clear(p.Bump)
	if !rowmath.IsZero(p.crags) {
		rowmath.Scale(p.crags, p.crags, 0, cragLight)
		rowmath.AddProduct(light, p.crags, p.read(r.crags, y))
		if r.cragTilt != nil {
			rowmath.Multiply(p.Bump, p.crags, p.read(r.cragTilt, y))
			rowmath.Scale(p.Bump, p.Bump, 0, cragBump/cragLight/grainBump)
		}
	}
	if r.grainTilt != nil {
		rowmath.AddProduct(p.Bump, p.grain, p.read(r.grainTilt, y))
		rowmath.Scale(p.Bump, p.Bump, 0, grainBump)
	}
	for i, channel := range [...][]float32{p.Red, p.Green, p.Blue} {
		tinted := p.grain // which has been used
		rowmath.AddScaled(tinted, light, patches, patchWarmth*float32(1-i))
		rowmath.Clamp(tinted, 0.2, 3)
		rowmath.Multiply(channel, channel, tinted)
	}
}
