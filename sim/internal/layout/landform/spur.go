package landform

import (
	"math"

	"github.com/gully/gully/sim/internal/layout"
)

// spur is a crest that runs down from a place, with its branches.
type spur struct {
	from, direction layout.Point
	length          float64 // in metres
	top, end        float64
	fall            float64 // of its flanks, for each metre
	bumps           float64 // from 0 for an even descent to 1 for one with shoulders
	summit          float64 // how far a lesser summit rises over the even descent
	shoulder        float64 // from 0 for a straight descent to 1 for one that begins level
	steps           int     // between which it bends and branches
	key             uint32
}

// grow adds a spur, but for branches that are shorter than the lattice can show.
func (s *skeleton) grow(p spur) {
	const branchShare, fewestSteps = 0.33, 2
	if !s.reaches(p.from, float64(1.3*p.length)+(p.top-s.floor)/p.fall) {
		return
	}
	random := dice(p.key)
	side := math.Copysign(1, random.between(-1, 1))
	bend := random.between(-0.5, 0.5) / float64(p.steps)
	summitAt := int(float64(p.steps) * random.between(0.38, 0.66))
	place, top, heading := p.from, p.top, p.direction
	step, descent := p.length/float64(p.steps), (p.top-p.end)/float64(p.steps)
	for n := 1; n <= p.steps; n++ {
		// The crest zigzags towards each branch, as the valleys between them eat into it.
		heading = veered(heading, bend)
		next := place.Add(veered(heading, side*random.between(0, 0.55)).Times(step * random.between(0.7, 1.3)))
		along := float64(n) / float64(p.steps)
		fallen := float64(float64(n)*layout.Mix(1, along, p.shoulder)) + float64(p.bumps*random.between(-0.6, 0.6))
		lower := p.top - float64(descent*fallen)
		switch {
		case n == summitAt-1: // the col before it
			lower -= float64(0.15 * p.summit)
		case n >= summitAt:
			lower += p.summit * float64(p.steps-n) / float64(p.steps-summitAt)
		}
		lower = min(lower, p.top-float64((0.8-p.shoulder)*descent))
		s.add(place, next, top, lower, p.fall)
		place, top = next, lower
		for _, towards := range [...]float64{side, -side} {
			branch := p
			branch.from, branch.top, branch.key = place, top, random.key()
			branch.direction = veered(heading, towards*random.between(0.8, 2.2))
			branch.length = p.length * branchShare * random.between(0.55, 1.1) * (0.55 + float64(2.2*along*(1-along)))
			branch.end = top - float64(p.fall*branch.length*random.between(0.32, 0.54))
			branch.steps, branch.summit, branch.shoulder = p.steps/2, 0, 0
			isLeftOut := towards != side && random.between(0, 1) < 0.55
			if branch.steps >= fewestSteps && !isLeftOut && branch.length > s.step.East {
				s.grow(branch)
			}
		}
		side = -side
	}
}
