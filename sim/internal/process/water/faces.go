package water

import (
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/terrain"
)

// face lies between a cell a and the cell b east or south of it.
type face struct {
	a, b  int
	along int // from a cell to the next along the face
	plane int // where the discharges of such faces begin
}

func (s *sheet) eastOf(cell int) face  { return face{cell, cell + 1, s.Stride, 0} }
func (s *sheet) southOf(cell int) face { return face{cell, cell + s.Stride, 1, s.plane} }

// isWet is false if nothing crosses a face, as both its cells are dry.
func (s *sheet) isWet(f face) bool { return portable.Greatest(s.depths.At[f.a], s.depths.At[f.b]) > 0 }

// stepAt is the fall of the bed, in units.
func (s *sheet) stepAt(f face) float32 { return float32(s.Heights.At[f.a] - s.Heights.At[f.b]) }

// resistance is what the bed does at a face.
type resistance struct {
	depth float32 // over the higher bed
	drag  float32
	slid  int32 // units of the bed, if no mask holds them
}

// resist linearises friction about the old discharge, which keeps a thin sheet from swinging to and fro.
func (s *sheet) resist(f face) (r resistance) {
	a, b, units := s.depths.At[f.a], s.depths.At[f.b], s.stepAt(f)
	step := float32(units * s.quantum)
	r.depth = portable.Greatest(portable.Greatest(a+portable.Least(step, 0), b-portable.Greatest(step, 0)), film)
	root := portable.Rcbrt(r.depth)

	q, other := s.discharges.At, s.plane-f.plane
	old := q[f.plane+f.a]
	cross := float32((q[other+f.a] + q[other+f.b] + q[other+f.a-f.along] + q[other+f.b-f.along]) * 0.25)
	strength := portable.Sqrt(float32(old*old) + float32(cross*cross) + trickle*trickle)
	carrying, cover := s.depthFactors(portable.Greatest(a, b))
	r.slid = int32(units * portable.Least(strength*s.undercut*carrying/cover, maxSlide))
	cube := root * root * root
	r.drag = float32(s.friction * strength * (cube * cube * root))
	return r
}

// current is what the water does at a face.
type current struct {
	discharge float32
	descent   float32 // discharge × fall
	moved     int32   // units of load
}

func (s *sheet) run(f face, depth, drag float32) current {
	wave := portable.Sqrt(depth * gravity)
	a, b, old := s.depths.At[f.a], s.depths.At[f.b], s.discharges.At[f.plane+f.a]
	step := float32(s.stepAt(f) * s.quantum)
	fall := step + (a - b)
	pushed := old + float32(s.push*portable.Least(depth, s.deepest)*fall) + float32(drag*old)
	q := pushed / (1 + (drag + drag) + float32(wave*s.calm))

	// The push is known sooner than the discharge, and has its sign unless that is to be 0.
	donor, load, downhill := b, s.loads.At[f.b], 0-portable.Greatest(fall, step)
	if pushed > 0 {
		donor, load, downhill = a, s.loads.At[f.a], portable.Least(fall, step)
	}
	limit := portable.Least(donor, depth) * portable.Least(wave*maxFroude, s.maxSpeed)
	q = portable.Clamp(q, -limit, limit)
	if !(portable.Abs(q) > trickle) {
		q = 0
	}
	return current{q, q * portable.Greatest(downhill, 0), int32(float32(load) * (q * s.perCell / (donor + film)))}
}

// limitBank cuts what slides across a face down to what hard rock and the lock allow. Rock gives by its erodibility,
// but the face can have a quarter of the sediment on it.
func (s *sheet) limitBank(f face, slid int32) int32 {
	if s.Hard {
		donor, receiver := f.a, f.b
		if slid < 0 {
			donor, receiver = f.b, f.a
		}
		height, bedrock := s.Heights.At[donor], s.Bedrock.At[donor]
		hard := int32(float32(slid) * s.Erodibility(donor, height, float32(height-s.Heights.At[receiver])))
		var loose int32
		if bedrock > terrain.Held {
			loose = max(height-bedrock, 0) >> 2
		}
		slid = min(max(slid, min(hard, -loose)), max(hard, loose))
	}
	if s.HasLock() {
		slid = s.Restrain(slid, f.a, f.b)
	}
	return slid
}
