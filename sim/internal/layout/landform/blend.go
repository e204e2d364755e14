package landform

import (
	"slices"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/layout"
)

// Blended is what Blend has made of some heights.
type Blended struct {
	Set     *Set
	Heights []float32
}

// Blend sets the landforms into some heights. earlier may be what another set has made of the same heights on the same
// site. It is then copied wherever the two agree, so that moving one landform of many is quick.
func (s *Set) Blend(g layout.Grid, heights []float32, earlier Blended) {
	changed := s.changedSince(earlier.Set, g)
	isChanged := func(x, y, columns, rows int) bool {
		meets := func(p placement) bool { return p.meets(x, y, columns, rows) }
		return earlier.Set == nil || slices.ContainsFunc(changed, meets)
	}
	isNeeded := func(f form) bool {
		side := tileSide(g)
		return slices.ContainsFunc(place(g, []form{f}), func(p placement) bool {
			return isChanged(p.west-side, p.north-side, p.east-p.west+2*side, p.south-p.north+2*side)
		})
	}
	s.eachTile(g, withPictures(s.forms, g, isNeeded), func(t *tile) {
		if len(t.placed) == 0 {
			return
		}
		if !isChanged(t.x, t.y, t.columns, t.rows) {
			for y := range t.rows {
				copy(t.row(heights, y), t.row(earlier.Heights, y))
			}
			return
		}
		height, bed := t.planes[heightPlane], t.planes[bedPlane]
		for y := range t.rows {
			copy(bed[y*t.columns:], t.row(heights, y))
		}
		copy(height, bed)
		t.eachWindow(form.clear)
		copy(bed, height)
		clear(t.planes[claimPlane])
		t.eachWindow(form.build)
		for y := range t.rows {
			copy(t.row(heights, y), height[y*t.columns:])
		}
	})
}

// changedSince places the forms of both sets that may differ.
func (s *Set) changedSince(earlier *Set, g layout.Grid) []placement {
	if earlier == nil {
		return nil
	}
	ours, theirs := s.forms, earlier.forms
	if countStamps(ours) != countStamps(theirs) { // which share the memory for their images
		return place(g, slices.Concat(ours, theirs))
	}
	if len(ours) == len(theirs) {
		var changed []form
		for i := range ours {
			if !ours[i].extent().isSame(theirs[i].extent()) {
				changed = append(changed, ours[i], theirs[i])
			}
		}
		return place(g, changed)
	}
	for min(len(ours), len(theirs)) > 0 && ours[0].extent().isSame(theirs[0].extent()) {
		ours, theirs = ours[1:], theirs[1:]
	}
	return place(g, slices.Concat(ours, theirs))
}

// clearing lowers the ground around a mountain or a plateau that is not much higher than it, so that it stands out.
// Ground above a knee is squashed to below the top, and so keeps its valleys.
type clearing struct {
	core, fade float64 // in metres: how far out it acts in full, and the width of the band in which it fades out
	size       float64
	lowest     float64 // of the site
	highest    float64
	ragged     ripple
}

// Ground that is squashed ends up within this share of the way from the knee to the top.
const squashedTo = 0.4

// clearing takes the lowest top of an object, and the ground around it.
func (p *planner) clearing(f frame, size, core, top float64, ground []float64, key uint32) clearing {
	const gentle = 0.4 // m/m
	c := clearing{core: core, size: size, lowest: p.span.Low, ragged: newRipple(f, key, size/2, 2, 0.5)}
	// The site is sampled coarsely, so the ground may be a little higher.
	c.highest = layout.Mix(p.span.Low, p.span.High, 1.2)
	c.fade = min(max((ground[len(ground)*3/4]-top+c.room(top))/gentle, 0.4*size), size)
	return c
}

// room is how far the knee lies below a top.
func (c *clearing) room(top float64) float64 {
	return min(max((top-c.lowest)/2, 0.06*c.size), 0.25*c.size)
}

// reach is how far out the clearing goes below a top, or 0 if no ground is in the way.
func (c *clearing) reach(top float64) float64 {
	if top-c.room(top) >= c.highest {
		return 0
	}
	return c.core + c.fade
}

// apply takes the object's lowest top, the distance of a place from it, and its top there. That is nil if it is level.
func (c *clearing) apply(w *window, lowestTop float64, distance, top func(at layout.Point) float64) {
	if !w.risesAbove(float32(lowestTop - c.room(lowestTop))) {
		return
	}
	spacing := c.size / 10
	shares := w.kept(clearedField, spacing, 0, func(l *lattice) []float32 {
		shares := c.ragged.on(w.tile, l, 0.3)
		for i, at := range l.each {
			shares[i] = 1 - smoothStep(float32(float32((distance(at)-c.core)/c.fade)*(1.3+shares[i])))
		}
		return ifAbove(0, shares)
	})
	if shares == nil {
		return
	}
	var tops []float32
	if top == nil {
		tops = w.level(lowestTop)
	} else {
		tops = w.whole(clearedTopField, spacing, top)
	}
	height, plain := w.tile.planes[heightPlane], w.tile.planes[bedPlane]
	lowest, least, most := float32(c.lowest), float32(0.06*c.size), float32(0.25*c.size)
	for i, cell := range w.cells {
		room := portable.Clamp((tops[i]-lowest)/2, least, most)
		if excess := plain[cell] - tops[i] + room; excess > 0 && shares[i] > 0 {
			fall := excess * excess / (excess + float32(squashedTo*room))
			height[cell] = portable.Least(height[cell], plain[cell]-float32(fall*portable.Least(shares[i], 1)))
		}
	}
}

// risesAbove reports whether any of the ground does, before it is cleared.
func (w *window) risesAbove(height float32) bool {
	for row := range w.rows {
		if ifAbove(height, w.tile.planes[bedPlane][w.start+row*w.tile.columns:][:w.columns]) != nil {
			return true
		}
	}
	return false
}

// level takes a cell a share of the way to a height. Earlier summits and tops are spared until the share nears 1.
func (t *tile) level(cell int, to, share float32) {
	height, bed, claim := &t.planes[heightPlane][cell], &t.planes[bedPlane][cell], &t.planes[claimPlane][cell]
	if *claim > 0 {
		covered := smoothStep(float32(4*share) - 3)
		share *= 1 - float32(*claim*(1-covered))
		*claim *= 1 - covered
	}
	*height = portable.Mix(*height, to, share)
	*bed = portable.Mix(*bed, to, share)
}
