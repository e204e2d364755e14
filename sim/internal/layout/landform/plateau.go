package landform

import (
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/layout"
)

// plateau is a level top above two cliffs, with a ledge between them and a concave apron of scree below.
type plateau struct {
	footprint
	rim
	top, rise   float64
	cliffs      float64 // their share of the rise
	wall, apron float64 // the widths of the cliffs and of the scree, in metres
	buttress    float64 // how far they stand out, in metres
	buttresses  ripple
	ledges      ripple
	clearing    clearing
}

// The slopes of the cliffs with their ledge, and of the top of the scree, in m/m.
const wallSlope, screeSlope = 1.7, 0.75

func (p *planner) plateau(o layout.Object, key uint32) form {
	m := &plateau{rim: newRim(o, key, 0.2, 0.13), cliffs: o.Values["cliffs"]}
	m.origin, m.size = m.rim.origin, m.breadth
	ground := p.groundAround(m.breadth/4, m.outline.Points...)
	level := p.levelAt(m.rim.origin, ground)
	m.level = level
	m.top, m.heights = p.settle(o, max(level, ground[len(ground)*3/4]), naturalRise(m.breadth, 0.2))
	m.clearing = p.clearing(m.frame, 1.6*m.breadth, 0.3*m.breadth, m.top, ground, key+1)
	m.rise = max(m.top-level, m.clearing.room(m.top))
	// A tower would otherwise spread its scree over the map.
	spread := min(m.rise, 2*m.breadth)
	m.wall = m.cliffs * spread / wallSlope
	m.apron = 2 * (1 - m.cliffs) * spread / screeSlope
	m.buttresses = newRipple(m.frame, key+2, m.breadth/6, 4, 0.42).creased()
	m.buttress = m.breadth * 0.014 * (0.3 + float64(0.7*m.rugged))
	m.ledges = newRipple(m.frame, key+3, m.breadth/5, 3, 0.5)
	m.box = m.outline.Box().Grown(max(m.reach(), m.clearing.reach(m.top)))
	p.floors = append(p.floors, floor{m.outline, m.top})
	return m
}

func (m *plateau) reach() float64 { return m.wall + m.apron + float64(rimReach*m.breadth) }

func (m *plateau) clear(w *window) {
	reach := m.clearing.reach(m.top)
	if reach > 0 && !m.isBeyond(w, reach) {
		m.clearing.apply(w, m.top, func(at layout.Point) float64 { return -m.outline.Depth(at, 2*reach) }, nil)
	}
}

// edge returns how far each cell lies inside the rim without its buttresses, or nil if the window is beyond the scree.
func (m *plateau) edge(w *window, field int, spacing float64) []float32 {
	outer := m.wall + m.apron + float64(2*m.buttress)
	if m.isBeyond(w, m.reach()) {
		return nil
	}
	return w.kept(field, spacing, float32(-outer), func(l *lattice) []float32 {
		if m.isBeyond(w.over(l), m.reach()) {
			return nil
		}
		return ifAbove(float32(-outer), m.depth(w, l, float64(0.1*m.breadth), outer))
	})
}

func (m *plateau) build(w *window) {
	plain := m.edge(w, shapeField, max(w.finest(m.breadth), m.breadth/64))
	if plain == nil {
		return
	}
	buttressed := m.buttresses.field(w, w.finest(m.breadth), m.buttress)
	for i, depth := range plain {
		buttressed[i] += depth
	}
	ledges := m.ledges.field(w, m.breadth/48, 1)
	// A cliff that is narrower than this would be a staircase on the grid.
	face := float32(max(0.3*m.wall, 1.5*w.cell()))
	wall, perApron, cliffs := float32(m.wall), float32(1/m.apron), float32(m.cliffs)
	top, swell := float32(m.top), float32(leeway(m.rise, m.top))
	belowCliffs := -float32(1.25*wall) - face
	claim := w.tile.planes[claimPlane]
	for i, cell := range w.cells {
		// The buttresses go on as ribs, and die out down the scree.
		faded := smoothStep(-(plain[i] + wall) * perApron * 1.5)
		scree := portable.Clamp(1+float32((portable.Mix(buttressed[i], plain[i], faded)+wall)*perApron), 0, 1)
		if scree == 0 {
			continue
		}
		if buttressed[i] < belowCliffs {
			share := float32(scree * scree * (1 - cliffs))
			w.tile.level(cell, top, share)
			continue
		}
		upper := smoothStep((buttressed[i]+float32(0.15*wall))/face + 0.5)
		lower := smoothStep((buttressed[i]+float32(wall*(0.7+float32(0.35*ledges[i]))))/face + 0.5)
		ramp := portable.Clamp(buttressed[i]/portable.Greatest(wall, face)+1, 0, 1)
		cliff := float32(0.48*upper) + float32(0.34*lower) + float32(0.18*ramp)
		share := portable.Mix(float32(scree*scree), cliff, cliffs)
		w.tile.level(cell, top+float32(swell*ledges[i]*upper), share)
		claim[cell] = portable.Greatest(claim[cell], cliff*cliff)
	}
}

func (m *plateau) grip(w *window) {
	pull := w.pull(m.breadth + m.apron)
	plain := m.edge(w, pullField, m.breadth/24)
	if plain == nil {
		return
	}
	wall, perApron := float32(m.wall+w.cell()), float32(1/m.apron)
	onTop, onScree := float32(leeway(m.rise, m.top)), float32(0.08*m.rise)
	pulls, grips := w.tile.planes[pullPlane], w.tile.planes[gripPlane]
	for i, cell := range w.cells {
		near := smoothStep(1 + float32((plain[i]+wall)*perApron))
		if near == 0 {
			continue
		}
		down := portable.Clamp(-float32(plain[i]*perApron), 0, 1)
		pulls[cell] = portable.Greatest(pulls[cell], pull*near)
		grips[cell] = portable.Greatest(grips[cell], near*near/(onTop+float32(onScree*down)))
	}
}
