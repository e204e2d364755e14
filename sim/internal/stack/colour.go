package stack

import (
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/rowmath"
	"github.com/gully/gully/sim/internal/mask"
	"github.com/gully/gully/sim/internal/param"
)

// relief is the noise that varies the colours, and roughens the ground.
type relief struct {
	patches, bands *mask.Node
	cliffs         *mask.Node // from 0 to 1: where automatic crags and bands show
	// The roughness a step nearer the sun tells how it tilts towards that. It is nil if the ground is not lit, or the
	// cells are too coarse to show that.
	here, sunward *roughness
}

type roughness struct{ speckle, mottle, crags *mask.Node }

func newRelief(p *mask.Plan, sun mask.Step) relief {
	at := func(moved mask.Step) *roughness { return &roughness{p.Speckle(moved), p.Mottle(moved), p.Crags(moved)} }
	r := relief{patches: p.Patches(), bands: p.Bands(), here: at(mask.Step{})}
	r.cliffs = p.Derive(func(out []float32, in [][]float32) {
		const from, to = 26, 46 // degrees
		rowmath.Ease(out, in[0], from, 1.0/(to-from))
	}, p.Measure(mask.Steepness))
	if sun != (mask.Step{}) && p.HasSpeckle() {
		r.sunward = at(sun)
	}
	return r
}

// amount is how much a material has of one kind of relief. One of the two is 0.
type amount struct{ everywhere, onCliffs float32 }

// on takes how much of a cliff a cell is.
func (a amount) on(cliff float32) float32 { return a.everywhere + float32(cliff*a.onCliffs) }

// reliefs is how much a material has of each kind.
type reliefs struct {
	variation, grain float32
	crags, bands     amount
}

func reliefsOf(values param.Values, headroom float32) reliefs {
	orAutomatic := func(key string, onCliffs float32) amount {
		if given, isGiven := values[key]; isGiven {
			return amount{everywhere: float32(given)}
		}
		return amount{onCliffs: onCliffs * headroom}
	}
	return reliefs{
		float32(values["variation"]) * headroom, float32(values["grain"]) * headroom,
		orAutomatic("crags", cliffCrags), orAutomatic("bands", cliffBands),
	}
}

// Row is a row of ground before it is lit.
type Row struct {
	Red, Green, Blue []float32 // in linear light
	Bump             []float32 // what its roughness adds to the cosine of the sun's angle
}

// canvas is a row that materials are mixed into.
type canvas struct {
	Row
	// How much each cell has of each kind of relief.
	variation, grain, crags, bands []float32
}

// painter has one goroutine's rows.
type painter struct {
	*Stack
	reader *mask.Reader
	canvas canvas
}

// Colours returns a function that gives row y, which is valid until its next call. Each goroutine needs its own.
func (s *Stack) Colours() func(y int) Row {
	p := &painter{Stack: s, reader: mask.NewReader()}
	c := &p.canvas
	sums := []*[]float32{&c.Red, &c.Green, &c.Blue, &c.variation, &c.grain, &c.crags, &c.bands}
	for _, row := range append(sums, &c.Bump) {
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
		return c.Row
	}
}

func (p *painter) read(n *mask.Node, y int) []float32 { return p.reader.Rows(n)(y) }

// add mixes a material in by its weight.
func (p *painter) add(l *layer, weights []float32, y int) {
	m := mixing{canvas: &p.canvas, layer: l, weights: weights}
	if l.ramp.followed != nil {
		m.followed, m.noise = p.read(l.ramp.followed, y), p.read(l.ramp.noise, y)
	}
	if l.crags.onCliffs > 0 || l.bands.onCliffs > 0 {
		m.cliffs = p.read(p.relief.cliffs, y)
	}
	mixInRow(&m, 0, len(weights))
}

// mixing is a material on a row. The rows that it has no use for are empty.
type mixing struct {
	*canvas
	layer                            *layer
	weights, followed, noise, cliffs []float32
}

//gully:kernel
func mixIn(m *mixing, x int) {
	weight, l := m.weights[x], m.layer
	if kernel.Clustered(weight != 0) {
		own := l.ramp.entries[0].colour.RGB
		if len(m.followed) > 0 {
			own = l.ramp.at(m.followed[x], m.noise[x])
		}
		m.Red[x] += float32(weight * own.R)
		m.Green[x] += float32(weight * own.G)
		m.Blue[x] += float32(weight * own.B)
		var cliff float32
		if len(m.cliffs) > 0 {
			cliff = m.cliffs[x]
		}
		m.variation[x] += float32(weight * l.variation)
		m.grain[x] += float32(weight * l.grain)
		m.crags[x] += float32(weight * l.crags.on(cliff))
		m.bands[x] += float32(weight * l.bands.on(cliff))
	}
}

// vary lightens and darkens the mixed colours, and works out the bump.
func (p *painter) vary(y int) {
	r, c := &p.relief, &p.canvas
	hasCrags := !rowmath.IsZero(c.crags)
	read := func(nodes *roughness) (rows roughRows) {
		rows.speckle, rows.mottle = p.read(nodes.speckle, y), p.read(nodes.mottle, y)
		if hasCrags {
			rows.crags = p.read(nodes.crags, y)
		}
		return rows
	}
	v := varying{canvas: c, patches: p.read(r.patches, y), here: read(r.here)}
	if !rowmath.IsZero(c.bands) {
		v.beds = p.read(r.bands, y)
	}
	if r.sunward != nil {
		v.sunward = read(r.sunward)
	}
	varyColourRow(&v, 0, len(c.Red))
}

// varying is the relief's noise on a row. The rows that would change nothing are empty.
type varying struct {
	*canvas
	patches, beds []float32
	here, sunward roughRows
}

type roughRows struct{ speckle, mottle, crags []float32 }

func (r *roughRows) grain(x int) float32 { return portable.Mix(r.speckle[x], r.mottle[x], 0.33) }

//gully:kernel
func varyColour(v *varying, x int) {
	const (
		patchLight, patchWarmth = -0.45, -0.1 // things grow on the high patches, which are darker and cooler
		cragLight               = 0.4
		grainBump, cragBump     = 0.65, 1.35
	)
	patch, grain := float32(v.variation[x]*v.patches[x]), v.here.grain(x)
	light := float32((patch+1/patchLight)*patchLight) + float32(v.grain[x]*grain)
	if len(v.beds) > 0 {
		light += float32(v.bands[x] * v.beds[x])
	}
	var bump float32
	if len(v.here.crags) > 0 {
		crags := v.crags[x] * cragLight
		light += float32(crags * v.here.crags[x])
		if len(v.sunward.crags) > 0 {
			bump = float32(crags * (v.here.crags[x] - v.sunward.crags[x]) * (cragBump / cragLight / grainBump))
		}
	}
	if len(v.sunward.speckle) > 0 {
		bump = (bump + float32(v.grain[x]*(grain-v.sunward.grain(x)))) * grainBump
	}
	v.Bump[x] = bump
	warmth := float32(patch * patchWarmth)
	v.Red[x] *= portable.Clamp(light+warmth, 0.2, 3)
	v.Green[x] *= portable.Clamp(light, 0.2, 3)
	v.Blue[x] *= portable.Clamp(light-warmth, 0.2, 3)
}
