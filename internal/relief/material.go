package relief

// usualSlope is the mean slope, as a tangent, of the mountains that the palettes are made for.
const usualSlope = 0.52

// spot is one point of a landscape.
type spot struct {
	*site
	up              float32 // from 0 on the lowest land to 1 on the highest
	ashore          float32 // the same from the sea's level, or 1 if there is no sea
	slope           float32 // as a tangent
	shady           float32 // from -1, facing south, to 1, facing north
	mottle, speckle float32 // fine noise, and finer
	crag            float32 // the noise of steep faces
}

// cover is how much of a spot each material hides. Each lies over those before it, and soil under them all.
type cover struct {
	silt, grass, scree, rock, wood, sand, snow float32
	vigour                                     float32
}

// cover decides the materials. Noise moves each threshold and not the colour, which breaks boundaries up and leaves plains calm.
func (p *palette) cover(s *spot) (c cover) {
	rough := s.mottle + 0.6*s.speckle
	// Rock stands out on ribs and high up, and is buried in gullies and under sediment.
	exposed := s.slope/p.cliff - 0.2*s.hollow - 0.08*s.basin - 0.2*s.loose + 0.45*(s.up-0.55) + 0.33*s.crag + 0.07*rough + 0.1*s.patch
	c.rock = ease((exposed - 0.86) * 7)

	c.vigour = p.vigour - p.thinning*s.up*(0.45+0.75*s.up) + p.thirst*(s.damp+0.6*s.flow-0.35) + 0.1*s.basin + 0.07*s.hollow +
		0.1*s.shady - 0.14*s.slope*s.slope/p.cliff + 0.24*s.patch + 0.1*rough
	c.grass = ease(c.vigour * 4)
	c.silt = ease(0.85*s.loose+1.5*s.flow-0.45+0.4*s.patch+0.2*rough) * ease(1.5-2.5*s.slope)

	// Scree runs out from under cliffs, and furthest down their gullies. Growth takes it over lower down.
	shed := 1.15*saturate(s.above/(1.15*p.cliff)) + 0.7*s.flow + 0.15*s.hollow + 0.12*s.loose + 0.12*rough + 0.1*s.patch - 0.44*saturate(1.25*c.vigour)
	c.scree = ease((shed-0.95)*5) * ease(s.slope*5-1)

	// Trees keep to slopes and banks, and leave the flats as meadow.
	trees := saturate(c.vigour-p.woodland+0.75) + 0.4*saturate(s.slope*3) - 1.08 + 0.15*s.flow - 0.08*s.loose +
		0.15*s.shady + 0.3*s.patch + 0.2*s.mottle + 0.3*s.speckle
	// Bushes dot the ground that is too dry for them.
	bushes := 0.8 * ease((s.speckle+0.35*s.mottle+0.4*s.damp+0.2*s.patch-0.78)*5) * saturate(2.5*c.vigour+1.5)
	c.wood = saturate(ease(trees*7+0.5)+bushes*p.scrub) * (1 - 0.85*c.rock) * (1 - 0.8*c.scree)

	if s.ashore < 3*p.beach {
		c.sand = ease((1-s.ashore/p.beach+0.7*s.patch+0.3*rough-0.8*s.slope)*2 + 0.5)
	}
	if p.snowLine > 0 && s.up > p.snowLine-0.4 {
		depth := s.up - p.snowLine + 0.035*s.hollow + 0.05*s.basin + 0.08*s.flow + 0.09*s.shady + 0.06*s.patch + 0.025*rough - 0.07*s.crag
		holds := 1 + 1.8*clamp(depth, 0, 0.35) + 0.05*s.hollow - exposed
		c.snow = ease(depth*30+0.5) * ease(holds*12+0.5)
	}
	return c
}

// roughen turns the tilts of the three noises towards the sun into that of the materials' own bumps.
func (c *cover) roughen(crag, mottle, speckle float32) float32 {
	bare := 1 - 0.92*saturate(c.snow+c.sand)
	return bare * (crag*(0.15+1.2*c.rock) + mottle*(0.05+0.15*c.rock+0.2*c.wood) + speckle*(0.04+0.1*c.rock+0.05*c.scree+0.45*c.wood))
}

var snow = rgb(0xe2e7ee)

// paint is the colour of a spot in white light.
func (p *palette) paint(s *spot, c *cover) colour {
	// Beds lie level, but for a slight warp.
	level := s.up + 0.012*s.patch + 0.002*s.mottle
	paint := p.soil.at(level).mix(p.silt, c.silt).scaled(1 + 0.14*s.patch)
	if c.grass > 0 {
		green := p.straw.mix(p.grass, ease(c.vigour*1.15-0.12+0.3*s.patch)).scaled(1.04 + 0.2*s.mottle - 0.2*s.patch - 0.45*s.flow)
		paint = paint.mix(green, c.grass*(1-0.14*c.silt))
	}
	if c.scree > 0 {
		paint = paint.mix(p.scree, 0.85*c.scree)
	}
	if c.rock > 0 {
		at := clamp(level+0.1, 0, 1.2) * 190
		bedding := beds().values[int(at):][:2]
		band := bedding[0] + (bedding[1]-bedding[0])*(at-float32(int(at)))
		stain := (s.patch + 0.4*s.mottle) * (1 - p.strata)
		rock := p.rock.at(level + 0.06*p.strata*band).times(colour{1 + 0.12*stain, 1, 1 - 0.15*stain}).scaled(1 + p.strata*band + 0.4*s.crag*(1-p.strata) + 0.15*s.patch - 0.1*s.hollow)
		paint = paint.mix(rock, c.rock)
	}
	paint = paint.scaled(1 + 0.16*s.speckle)
	if c.wood > 0 {
		paint = paint.mix(p.wood.scaled(1+0.7*s.speckle+0.3*s.mottle-0.2*s.hollow), c.wood)
	}
	return paint.mix(p.sand, c.sand).mix(snow, c.snow)
}
