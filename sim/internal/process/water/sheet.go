package water

import (
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/terrain"
)

const (
	gravity = 9.81
	// maxFroude is the fastest that water runs, over the speed of its waves. Beyond it a real bed breaks the flow into
	// steps.
	maxFroude = 3
	film      = 1e-6 // m: the least depth that anything is divided by
	// trickle is the least discharge or depth that is not 0. Far smaller numbers would be 0 on some processors only.
	trickle = 1e-12
	// maxSlide is the most of a step in the bed that slides across a face at once.
	maxSlide      = 0.125
	maxDepthRatio = 32 // times the cutting depth; deeper water shields its bed no better
)

// rules are the constants of a step.
type rules struct {
	quantum    float32
	push       float32 // g·dt/dx
	friction   float32 // g·n²·dt
	calm       float32 // from the speed of waves to the share of discharge that they lose
	deepest    float32 // the greatest depth whose waves are stable at this step
	maxSpeed   float32
	perCell    float32 // dt/dx
	gain       float32 // m of rain less evaporation
	maskedRain float32 // m of rain where it is masked, which is then not in gain

	capacity              float32 // from discharge × fall to units of load
	loadPerDepth, maxLoad float32 // the most load in a metre of water, and in a cell
	erosion, deposition   float32 // shares
	softness, looseness   float32
	cut                   float32 // the most that a step takes, in units for each metre of fall
	undercut              float32 // from discharge to the share of a bed's step that slides
	perShelter            float32 // 1 over the depth that shelters the bed
	// dither lies between 0 and 1 and changes in each step, so that less than a unit a step is not lost.
	dither     float32
	maskDither float32 // the same for what the masks allow: one number for both would round up twice
	flowUnit   float32
}

// depthFactors returns the share of its full load that water of that depth carries, and how many times it weakens its
// own power at the bed.
func (r *rules) depthFactors(depth float32) (carrying, cover float32) {
	ratio := portable.Least(depth*r.perShelter, maxDepthRatio)
	square := ratio * ratio
	return portable.Least(ratio, 1), 1 + float32(square*square)
}

// sheet is the water on its ground, as the kernels read it on either back end.
type sheet struct {
	rules
	terrain.Ground
	depths, flow kernel.Array[float32]
	loads        kernel.Array[int32]
	// discharges, in m²/s, has a plane for the cells' east faces, and then one for their south faces.
	discharges kernel.Array[float32]
	plane      int
	keepsFlow  bool
}

// newSheet lacks the loads and the discharges, which are the back end's.
func newSheet(g *terrain.Terrain, r *rules) sheet {
	return sheet{
		rules:     *r,
		Ground:    g.Ground(),
		depths:    terrain.ArrayOf(g, g.Water, g.Buffers.Water),
		flow:      terrain.ArrayOf(g, g.Flow, g.Buffers.Flow),
		plane:     g.Len(),
		keepsFlow: !g.HeightsOnly,
	}
}

// rain adds a step's masked rain to the land.
//
//gully:kernel
func rain(s *sheet, x, y int) {
	if cell := s.Index(x, y); s.Heights.At[cell] > s.Sea {
		s.depths.At[cell] += float32(s.maskedRain * terrain.Share(s.Levels.At[cell].Rain))
	}
}

// deposit lays the load down where it is, up to maxLoad in a cell, and returns the rest.
//
//gully:kernel
func deposit(s *sheet, x, y int) kernel.Sum {
	cell := s.Index(x, y)
	load := s.loads.At[cell]
	laid := min(load, int32(s.maxLoad))
	s.Heights.At[cell] += laid
	s.loads.At[cell] = 0
	return kernel.Sum(load - laid)
}

// The share of a cell that a wave and the current may cross in a step.
const (
	waveCourant, maxWaveCourant       = 0.6, 0.68 // unstable beyond 0.707
	currentCourant, maxCurrentCourant = 0.2, 0.24
)

// maxCurrent is the fastest current, in m/s, that the time step waits for. Otherwise one waterfall would slow the whole
// map.
const maxCurrent = 4

// fastest is the square of the greatest speed at which a cell may be crossed in one step.
//
//gully:kernel
func fastest(s *sheet, x, y int) kernel.Max {
	cell := s.Index(x, y)
	q, depth := s.dischargesAround(cell), s.depths.At[cell]
	outward := portable.Greatest(portable.Greatest(portable.Greatest(-q.west, q.east),
		portable.Greatest(-q.north, q.south)), 0)
	wave := depth * gravity
	speed := outward / (depth + film)
	current := portable.Least(portable.Least(speed*speed, wave*(maxFroude*maxFroude)), maxCurrent*maxCurrent)
	return kernel.MaxOfFloat(
		portable.Greatest(wave*(1/(waveCourant*waveCourant)), current*(1/(currentCourant*currentCourant))))
}
