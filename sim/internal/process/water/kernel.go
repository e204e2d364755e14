package water

import (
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

// rules are the constants of a step. The assembly reads them by name, and the shaders as uniforms.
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
	sea        int32

	columns, rows, stride int32
	masks                 int32
	plane                 int32 // from a cell's east face to its south face
}

// faceRow is what crosses a row of faces, each from a cell a to the cell b east or south of it. The assembly reads it
// by name.
type faceRow struct {
	discharge   []float32 // m²/s
	moved, slid []int32   // load, and bed
	descent     []float32 // discharge × fall
}

// faceInputs is a row of faces with what they are worked out from. The assembly reads it by name.
type faceInputs struct {
	heightA, heightB, loadA, loadB []int32
	depthA, depthB                 []float32
	old                            []float32 // the new discharge may take its place
	cross0, cross1, cross2, cross3 []float32 // the old discharge through the four faces that meet it at right angles
	faceRow
}

// depthFactors returns the share of its full load that water of that depth carries, and how many times it weakens its
// own power at the bed.
func (r *rules) depthFactors(depth float32) (carrying, cover float32) {
	ratio := portable.Least(depth*r.perShelter, maxDepthRatio)
	square := ratio * ratio
	return portable.Least(ratio, 1), 1 + float32(square*square)
}

func (r *rules) faces(f *faceInputs, from int) {
	for i := from; i < len(f.discharge); i++ {
		a, b, old := f.depthA[i], f.depthB[i], f.old[i]
		step := float32(float32(f.heightA[i]-f.heightB[i]) * r.quantum)
		fall := step + (a - b)
		depth := portable.Greatest(portable.Greatest(a+portable.Least(step, 0), b-portable.Greatest(step, 0)), film)

		// Friction is linearised about the old discharge, which keeps a thin sheet from swinging to and fro.
		cross := float32((f.cross0[i] + f.cross1[i] + f.cross2[i] + f.cross3[i]) * 0.25)
		strength := portable.Sqrt(float32(old*old) + float32(cross*cross) + trickle*trickle)
		root := portable.Rcbrt(depth)
		cube := root * root * root
		drag := float32(r.friction * strength * (cube * cube * root))
		carrying, cover := r.depthFactors(portable.Greatest(a, b))
		f.slid[i] = int32(float32(f.heightA[i]-f.heightB[i]) *
			portable.Least(strength*r.undercut*carrying/cover, maxSlide))
		wave := portable.Sqrt(depth * gravity)
		q := (old + float32(r.push*portable.Least(depth, r.deepest)*fall) + float32(drag*old)) /
			(1 + (drag + drag) + float32(wave*r.calm))

		donor := a
		load := f.loadA[i]
		downhill := portable.Least(fall, step)
		if !(q > 0) {
			donor = b
			load = f.loadB[i]
			downhill = 0 - portable.Greatest(fall, step)
		}
		limit := portable.Least(donor, depth) * portable.Least(wave*maxFroude, r.maxSpeed)
		q = portable.Clamp(q, -limit, limit)
		if !(portable.Greatest(q, -q) > trickle) {
			q = 0
		}
		f.discharge[i] = q
		f.descent[i] = q * portable.Greatest(downhill, 0)
		f.moved[i] = int32(float32(load) * (q * r.perCell / (donor + film)))
	}
}

// cellRow is a row of cells. Its faces along the row begin with the one on its west side. The assembly reads it by
// name.
type cellRow struct {
	height, bedrock, load []int32
	depth, flow           []float32
	outflow               []float32 // from moveWater to exchange
	along, north, south   faceRow
}

// outwards adds up what leaves a cell.
func outwards(west, east, north, south float32) float32 {
	return portable.Greatest(east, 0) - portable.Least(west, 0) + portable.Greatest(south, 0) - portable.Least(north, 0)
}

// moveLoad moves the load and the banks, and returns what reaches the sea.
func (r *rules) moveLoad(c *cellRow, from int) (lostToSea int64) {
	for i := from; i < len(c.height); i++ {
		load := c.load[i] + c.along.moved[i] - c.along.moved[i+1] + c.north.moved[i] - c.south.moved[i]
		if slid := c.along.slid[i] - c.along.slid[i+1] + c.north.slid[i] - c.south.slid[i]; c.height[i] > r.sea {
			c.height[i] += slid
			c.load[i] = load
		} else {
			c.load[i] = 0
			lostToSea += int64(load + slid)
		}
	}
	return lostToSea
}

func (r *rules) moveWater(c *cellRow, from int) {
	for i := from; i < len(c.height); i++ {
		west, east := c.along.discharge[i], c.along.discharge[i+1]
		north, south := c.north.discharge[i], c.south.discharge[i]
		depth := c.depth[i] + (float32(r.perCell*(west-east+north-south)) + r.gain)
		if !(depth > trickle) || c.height[i] <= r.sea {
			depth = 0
		}
		square := float32((west+east)*(west+east)) + float32((north+south)*(north+south)) + trickle*trickle
		c.flow[i] += float32(portable.Sqrt(square) * r.flowUnit)
		c.depth[i] = depth
		c.outflow[i] = outwards(west, east, north, south) + trickle
	}
}

// exchange lets the water take from its bed, or give to it. The sea has no depth and no load, and so does neither.
func (r *rules) exchange(c *cellRow, from int) {
	for i := from; i < len(c.height); i++ {
		height, load, depth := c.height[i], c.load[i], c.depth[i]
		descent := outwards(c.along.descent[i], c.along.descent[i+1], c.north.descent[i], c.south.descent[i])
		most := portable.Least(float32(depth*r.loadPerDepth), r.maxLoad)
		carrying, cover := r.depthFactors(depth)
		spare := portable.Least(float32(descent*r.capacity*carrying), most) - float32(load)
		wanted := portable.Least(spare*r.deposition, most-float32(load)) - r.dither
		if spare > 0 {
			wanted = terrain.Loosen(float32(spare*(r.erosion/cover)),
				float32(height-c.bedrock[i]), r.softness, r.looseness)
			wanted = portable.Least(portable.Least(wanted, spare), descent*r.cut/c.outflow[i]) + r.dither
		}
		taken := min(max(int32(wanted), -load), max(height-r.sea-1, 0))
		c.height[i], c.load[i] = height-taken, load+taken
	}
}

// The share of a cell that a wave and the current may cross in a step.
const (
	waveCourant, maxWaveCourant       = 0.6, 0.68 // unstable beyond 0.707
	currentCourant, maxCurrentCourant = 0.2, 0.24
)

// maxCurrent is the fastest current, in m/s, that the time step waits for. Otherwise one waterfall would slow the whole
// map.
const maxCurrent = 4

// fastest is the square of the greatest speed at which a cell of a row may be crossed in one step.
func fastest(c *cellRow, from int) (most float32) {
	for i := from; i < len(c.depth); i++ {
		west, east := c.along.discharge[i], c.along.discharge[i+1]
		north, south := c.north.discharge[i], c.south.discharge[i]
		outward := portable.Greatest(portable.Greatest(portable.Greatest(-west, east),
			portable.Greatest(-north, south)), 0)
		wave := c.depth[i] * gravity
		speed := outward / (c.depth[i] + film)
		current := portable.Least(portable.Least(speed*speed, wave*(maxFroude*maxFroude)), maxCurrent*maxCurrent)
		most = portable.Greatest(most,
			portable.Greatest(wave*(1/(waveCourant*waveCourant)), current*(1/(currentCourant*currentCourant))))
	}
	return most
}
