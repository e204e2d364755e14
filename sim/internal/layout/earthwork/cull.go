package earthwork

import (
	"math"

	"github.com/gully/gully/sim/internal/layout"
)

// bound is what a piece can do within some radius of a place.
type bound struct {
	gap, distance float64
	away          layout.Point // of length 1
	rise          float64      // the least of its bank
	sides         [2]sideBound
}

// sideBound is for cut, or for fill with all heights negated. Its depth is min(ground - cone, limit).
type sideBound struct {
	cone, limit float64 // at the place
	deepest     float64
}

// keepPieces keeps those that can decide the height of a cell within some radius of a place. The heights are the same
// as with all of them. It returns the most that they may change the ground, and whether no bed is that near.
func (g *grader) keepPieces(near *nearby, pieces []*piece, at layout.Point, radius float64,
	ground span) (change float64, isClear bool) {
	ground = span{ground.low - g.relief.height, ground.high + g.relief.height}
	grounds := [2]span{ground, {-ground.high, -ground.low}}
	middle := float64((ground.low + ground.high) / 2)
	middles := [2]float64{middle, -middle}
	if cap(g.bounds) < len(pieces) {
		g.bounds = make([]bound, 2*len(pieces))
	}
	bounds := g.bounds[:len(pieces)]
	deepest, bestDepth := [2]float64{-infinity, -infinity}, [2]float64{-infinity, -infinity}
	var best [2]int
	nearest := g.rounding / roundedShare // the rise beyond which it does not matter which bed is nearest
	var hasBed bool
	for i, p := range pieces {
		b := &bounds[i]
		level, away := p.measure(at)
		b.distance = away.Length()
		b.away = away.Times(1 / (b.distance + 1e-12))
		b.gap = b.distance - p.half
		b.rise = float64(p.slope * run(b.gap-radius, g.shoulder))
		hasBed = hasBed || b.gap <= radius
		nearest = least(nearest, p.slope*run(b.gap+radius, g.shoulder))
		rise := float64(p.slope * run(b.gap, g.shoulder))
		for side, level := range [2]float64{level, -level} {
			s := &b.sides[side]
			s.cone, s.limit = level+rise, p.depth[side]-float64(p.fade*b.gap)
			lowestCone := level + b.rise - float64(math.Abs(p.grade)*radius)
			s.deepest = least(grounds[side].high-lowestCone, s.limit+float64(p.fade*radius))
			deepest[side] = most(deepest[side], s.deepest)
			if depth := least(middles[side]-s.cone, s.limit); depth > bestDepth[side] {
				best[side], bestDepth[side] = i, depth
			}
		}
	}
	if !hasBed && max(deepest[cut], deepest[fill]) <= -g.rounding {
		return 0, true
	}
	for i, p := range pieces {
		b := &bounds[i]
		matters := b.rise <= nearest
		for side := 0; side < 2 && !matters; side++ {
			depth := b.sides[side].deepest
			mayClash := depth+deepest[1-side] > 0
			matters = mayClash || depth > -g.rounding &&
				(i == best[side] ||
					!g.isOutdone(p, pieces[best[side]], b, &bounds[best[side]], side, radius, grounds[side]))
		}
		if matters {
			near.pieces = append(near.pieces, p)
		}
	}
	return max(deepest[cut], deepest[fill], 0) + g.rounding, !hasBed
}

// isOutdone reports whether a rival's bank is as deep as a piece's, all over the radius of their bounds.
func (g *grader) isOutdone(p, rival *piece, ours, theirs *bound, side int, radius float64, ground span) bool {
	if least(ours.gap, theirs.gap) < radius+g.shoulder {
		return false
	}
	a, b := &ours.sides[side], &theirs.sides[side]
	// A distance is convex, and lies no further above its tangent than this.
	bulge := radius * radius / (2 * (theirs.distance - radius))
	spread := ours.away.Times(p.slope).Sub(theirs.away.Times(rival.slope))
	tilt := p.ahead.Times(p.grade).Sub(rival.ahead.Times(rival.grade)).Times(float64(1 - 2*side))
	leastByCone := ground.low - b.cone - float64((rival.slope+math.Abs(rival.grade))*radius)
	leastByLimit := b.limit - float64(rival.fade*radius)
	if a.deepest > leastByCone && a.cone-b.cone < float64(radius*spread.Add(tilt).Length())+float64(rival.slope*bulge) {
		return false
	}
	spread = ours.away.Times(p.fade).Sub(theirs.away.Times(rival.fade))
	return a.deepest <= leastByLimit || b.limit-a.limit >= float64(radius*spread.Length())+float64(rival.fade*bulge)
}
