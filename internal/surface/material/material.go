package material

import (
	"github.com/gully/gully/internal/surface/colour"
	"github.com/gully/gully/internal/surface/f32"
)

// TypicalSlope is the mean slope, as a tangent, of the mountains that the palettes are made for.
const TypicalSlope = 0.52

// Site is what the surroundings say about a point. Its measures suit the map's size, whatever its resolution.
type Site struct {
	Sky    float32 // the share that is open
	Hollow float32 // how far it lies below the ground close by: about 1 in a marked valley, and -1 on a ridge
	Basin  float32 // the same, for the ground further off
	Flow   float32 // 0 on an open slope, and 1 in a river
	Damp   float32 // the same, spread over the banks
	Loose  float32 // 0 on bedrock, and 1 on deep sediment
	Uphill float32 // the slope a little way above, which sheds scree
	Patch  float32 // broad noise
}

// point is all that decides the materials of one texel.
type point struct {
	site            *Site
	up              float32 // from 0 on the lowest land to 1 on the highest
	aboveSea        float32 // the same, or 1 if there is no sea
	slope           float32 // as a tangent
	shady           float32 // from -1, facing south, to 1, facing north
	mottle, speckle float32 // fine noise, and finer
	crag            float32 // the noise of steep faces
}

// Cover is how much of a texel each material hides. Each lies over those before it, and soil under them all.
type Cover struct {
	silt, grass, scree, rock, wood, sand, snow float32
	vigour                                     float32 // of growth, as in a Palette
}

// cover decides the materials. Noise moves each threshold and not the colour, which breaks boundaries up and leaves
// plains calm.
func (p *Palette) cover(t *point) (c Cover) {
	s := t.site
	rough := t.mottle + 0.6*t.speckle
	// Rock stands out on ribs and high up, and is buried in gullies and under sediment.
	exposed := t.slope/p.cliff - 0.2*s.Hollow - 0.08*s.Basin - 0.2*s.Loose +
		0.45*(t.up-0.55) + 0.33*t.crag + 0.07*rough + 0.1*s.Patch
	c.rock = f32.Ease((exposed - 0.86) * 7)

	c.vigour = p.vigour - p.thinning*t.up*(0.45+0.75*t.up) + p.thirst*(s.Damp+0.6*s.Flow-0.35) +
		0.1*s.Basin + 0.07*s.Hollow + 0.1*t.shady - 0.14*t.slope*t.slope/p.cliff + 0.24*s.Patch + 0.1*rough
	c.grass = f32.Ease(c.vigour * 4)
	c.silt = f32.Ease(0.85*s.Loose+1.5*s.Flow-0.45+0.4*s.Patch+0.2*rough) * f32.Ease(1.5-2.5*t.slope)

	// Scree runs out from under cliffs, and furthest down their gullies. Growth takes it over lower down.
	shed := 1.15*f32.Saturate(s.Uphill/(1.15*p.cliff)) + 0.7*s.Flow + 0.15*s.Hollow + 0.12*s.Loose +
		0.12*rough + 0.1*s.Patch - 0.44*f32.Saturate(1.25*c.vigour)
	c.scree = f32.Ease((shed-0.95)*5) * f32.Ease(t.slope*5-1)

	// Trees keep to slopes and banks, and leave the flats as meadow.
	trees := f32.Saturate(c.vigour-p.woodland+0.75) + 0.4*f32.Saturate(t.slope*3) - 1.08 + 0.15*s.Flow - 0.08*s.Loose +
		0.15*t.shady + 0.3*s.Patch + 0.2*t.mottle + 0.3*t.speckle
	// Bushes dot the ground that is too dry for trees.
	bushes := 0.8 * f32.Ease((t.speckle+0.35*t.mottle+0.4*s.Damp+0.2*s.Patch-0.78)*5) * f32.Saturate(2.5*c.vigour+1.5)
	c.wood = f32.Saturate(f32.Ease(trees*7+0.5)+bushes*p.scrub) * (1 - 0.85*c.rock) * (1 - 0.8*c.scree)

	if t.aboveSea < 3*p.beach {
		c.sand = f32.Ease((1-t.aboveSea/p.beach+0.7*s.Patch+0.3*rough-0.8*t.slope)*2 + 0.5)
	}
	if p.snowLine > 0 && t.up > p.snowLine-0.4 {
		depth := t.up - p.snowLine + 0.035*s.Hollow + 0.05*s.Basin + 0.08*s.Flow +
			0.09*t.shady + 0.06*s.Patch + 0.025*rough - 0.07*t.crag
		holds := 1 + 1.8*f32.Clamp(depth, 0, 0.35) + 0.05*s.Hollow - exposed
		c.snow = f32.Ease(depth*30+0.5) * f32.Ease(holds*12+0.5)
	}
	return c
}

// bump weighs the tilts of the three noises towards the sun by how rough the materials are.
func (c *Cover) bump(crag, mottle, speckle float32) float32 {
	bare := 1 - 0.92*f32.Saturate(c.snow+c.sand)
	return bare * (crag*(0.15+1.2*c.rock) + mottle*(0.05+0.15*c.rock+0.2*c.wood) +
		speckle*(0.04+0.1*c.rock+0.05*c.scree+0.45*c.wood))
}

var snow = colour.Hex(0xe2e7ee)

// albedo is the colour of a texel in white light.
func (p *Palette) albedo(t *point, c *Cover) colour.RGB {
	s := t.site
	// Strata lie level, but for a slight warp.
	level := t.up + 0.012*s.Patch + 0.002*t.mottle
	albedo := p.soil.At(level).Mix(p.silt, c.silt).Scaled(1 + 0.14*s.Patch)
	if c.grass > 0 {
		green := p.straw.Mix(p.grass, f32.Ease(c.vigour*1.15-0.12+0.3*s.Patch)).
			Scaled(1.04 + 0.2*t.mottle - 0.2*s.Patch - 0.45*s.Flow)
		albedo = albedo.Mix(green, c.grass*(1-0.14*c.silt))
	}
	if c.scree > 0 {
		albedo = albedo.Mix(p.scree, 0.85*c.scree)
	}
	if c.rock > 0 {
		at := f32.Clamp(level+0.1, 0, 1.2) * 190
		bedding := beds().values[int(at):][:2]
		band := bedding[0] + (bedding[1]-bedding[0])*(at-float32(int(at)))
		stain := (s.Patch + 0.4*t.mottle) * (1 - p.strata)
		rock := p.rock.At(level + 0.06*p.strata*band).Times(colour.New(1+0.12*stain, 1, 1-0.15*stain)).
			Scaled(1 + p.strata*band + 0.4*t.crag*(1-p.strata) + 0.15*s.Patch - 0.1*s.Hollow)
		albedo = albedo.Mix(rock, c.rock)
	}
	albedo = albedo.Scaled(1 + 0.16*t.speckle)
	if c.wood > 0 {
		albedo = albedo.Mix(p.wood.Scaled(1+0.7*t.speckle+0.3*t.mottle-0.2*s.Hollow), c.wood)
	}
	return albedo.Mix(p.sand, c.sand).Mix(snow, c.snow)
}

// Names are the four materials that a palette's weights are for. Where it has snow, sand counts as soil.
func Names(palette string) [4]string {
	if Landscape(palette).snowLine > 0 {
		return [4]string{"rock", "grass", "soil", "snow"}
	}
	return [4]string{"rock", "grass", "soil", "sand"}
}

// Weights sets the shares of the four [Names], laid over one another as in the albedo. The wet share is a bed of sand.
func (p *Palette) Weights(out []float32, c *Cover, wet float32) {
	var rock, grass, last float32
	soil := float32(1)
	lay := func(material *float32, share float32) {
		rock, grass, soil, last = rock*(1-share), grass*(1-share), soil*(1-share), last*(1-share)
		*material += share
	}
	sand := &last
	if p.snowLine > 0 {
		sand = &soil
	}
	lay(sand, c.silt)
	lay(&grass, c.grass*(1-0.14*c.silt))
	lay(&soil, 0.85*c.scree)
	lay(&rock, c.rock)
	lay(&grass, c.wood)
	lay(sand, c.sand)
	lay(&last, c.snow)
	lay(sand, wet)
	out[0], out[1], out[2], out[3] = rock, grass, soil, last
}

// WaterColour darkens as deep goes from 0 to 1. In a landscape, sand shows through the sea's shallows, and a share of
// foam lines its shore. noise breaks that up.
func (p *Palette) WaterColour(deep, foam, noise float32, inland bool) colour.RGB {
	body := p.Water.At(deep * 1.1)
	switch {
	case p.Plain != nil:
		return body
	case inland:
		return p.River.Mix(p.Water.At(0.55+0.45*deep), f32.Ease(0.25+1.5*deep))
	case deep*7 >= 1 && 1.1+1.3*noise <= deep*18:
		return body.Scaled(1 + 0.08*noise) // the open sea: as below, but quicker
	}
	body = body.Mix(p.sand.Times(colour.New(0.6, 0.85, 0.8)), 0.5*f32.Ease(1-deep*7))
	return body.Mix(snow, 0.55*foam*f32.Ease(1.1+1.3*noise-deep*18)).Scaled(1 + 0.08*noise)
}
