package slide

import (
	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/sim/internal/terrain"
)

// checkPasses is the passes between checks for stability, each of which waits for the device.
const checkPasses = 256

// devicePass has each cell work out all four of its faces. Both cells of a face find the same amount, so nothing is
// gained or lost.
type devicePass struct {
	Law
	terrain.Ground
	next         kernel.Array[int32]
	countChanges bool
}

type passTotals struct{ lost, changes kernel.Sum }

//gully:kernel device single
func softCell(d *devicePass, x, y int) passTotals { return d.moveCell(false, x, y) }

//gully:kernel device single
func maskedCell(d *devicePass, x, y int) passTotals { return d.moveCell(true, x, y) }

func around(cell, stride int) [2][2]face {
	return [2][2]face{westAndNorth(cell, -stride, stride), eastAndSouth(cell, -stride, stride)}
}

func (d *devicePass) moveCell(masked bool, x, y int) (totals passTotals) {
	cell := d.Index(x, y)
	faces := around(cell, d.Stride)
	pairs := [2]pair{heightSlopes(d.Heights.At, faces[0]), heightSlopes(d.Heights.At, faces[1])}
	var moved [2][2]int32
	if d.mayMove(pairs[0]) || d.mayMove(pairs[1]) {
		if masked && (d.Hard || d.kind == looseKind) {
			moved = d.rockyFaces(cell, pairs)
		} else {
			moved = [2][2]int32{d.soft(d.kind, pairs[0]), d.soft(d.kind, pairs[1])}
		}
		if masked && d.HasLock() {
			for side := range faces {
				for i, f := range faces[side] {
					moved[side][i] = d.Restrain(moved[side][i], f.a, f.b)
				}
			}
		}
	}
	west, north, east, south := moved[0][0], moved[0][1], moved[1][0], moved[1][1]
	gain, overEdge := west-east+north-south, d.OverEdge(x, y, west, east, north, south)
	next, toSea := d.settle(d.Heights.At[cell], gain, d.Sea)
	d.next.At[cell] = next
	totals.lost = kernel.Sum(overEdge + toSea)
	if d.countChanges && gain|overEdge != 0 {
		totals.changes = 1
	}
	return totals
}

func (d *devicePass) rockyFaces(cell int, pairs [2]pair) (moved [2][2]int32) {
	faces := around(cell, d.Stride)
	hardness := [2][2]float32{{1, 1}, {1, 1}}
	if d.HasStrata() && d.kind != looseKind {
		var beds, integrals patch
		for i := range beds {
			other := cell + (i/3-1)*d.Stride + i%3 - 1
			beds[i] = d.Bed(other, d.Heights.At[other])
			integrals[i] = integralAt(&d.Ground, terrain.SliceOf(beds[i]), beds[i])
		}
		for side, inPatch := range around(len(beds)/2, 3) {
			ratios := bedRatios(beds.slopes(inPatch), integrals.slopes(inPatch))
			hardness[side] = bedHardness(&d.Ground, ratios, faces[side])
		}
	}
	for side, p := range pairs {
		var rocks [2]rock
		for i, f := range faces[side] {
			donor := f.a
			if p[i].drop < 0 {
				donor = f.b
			}
			if d.Hardening != 0 {
				hardness[side][i] *= maskHardness(&d.Ground, donor)
			}
			rocks[i] = d.rockOf(hardness[side][i], spareOf(d.Heights.At[donor], d.Bedrock.At[donor]))
		}
		moved[side] = d.rocky(d.kind, p, rocks)
	}
	return moved
}

type deviceBackend struct {
	terrain *terrain.Terrain
	next    gpu.Buffer
	passes  int
}

func newDeviceBackend(g *terrain.Terrain) *deviceBackend {
	p := &deviceBackend{terrain: g, next: g.Device.NewBuffer(g.Len())}
	g.Device.Copy(p.next, g.Buffers.Heights, g.Len())
	return p
}

func (p *deviceBackend) pass(law Law) (stable bool) {
	g := p.terrain
	d := &devicePass{Law: law, Ground: g.Ground(), next: kernel.OnDevice[int32](p.next, 0, g.Len())}
	var before int64
	p.passes++
	if p.passes%checkPasses == 0 && law.kind != creepKind {
		d.countChanges = true
		before = g.DeviceWork()
	}
	k := softCellKernel
	if d.Hard || g.HasLock() || law.kind == looseKind { // only a kernel can ask a ground that is on a device
		k = maskedCellKernel
	}
	k.Dispatch(g.Device, d, g.Live(), g.LostCounter(), g.WorkCounter())
	g.Buffers.Heights, p.next = p.next, g.Buffers.Heights
	g.RefreshRim()
	return d.countChanges && g.DeviceWork() == before
}

func (p *deviceBackend) steepest() float32 {
	g := p.terrain
	return terrain.Run(g, steepestAroundKernel, &search{g.Ground()}, g.Live()).Float()
}

func (p *deviceBackend) close() { p.terrain.Device.Free(p.next) }
