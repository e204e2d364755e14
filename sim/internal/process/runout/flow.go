// Package runout carries broken rock downhill, and lays it down at its angle of rest.
//
// In each pass, a cell's load first settles by
//
//	min(load, (T - S)/2),   T = tan(rest angle)
//
// and all the rest moves on by one cell, in the proportion of the falls along the two axes. S is the length of those two
// falls, so a heap is round. Less settles on a bump than in a hollow, which keeps it smooth. Load crosses steep ground
// whatever its depth, which talus cannot do.
package runout

import (
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/terrain"
)

// mostLoad is the most units that leave a cell in a pass, so that four such loads fit in an int32 with room to spare.
const mostLoad = 1 << 27

// mostBulge, as a share of the rest slope, is how much a cell may gain in a pass beyond half its hollowness.
const mostBulge = 0.25

// Flow is the load on its way, as kernels take it. Slopes are in units of height a cell.
type Flow struct {
	terrain.Ground
	Load kernel.Array[int32]
	// Waiting is what has been taken at once, and is let go a share at a time. In one surge it would overrun its heap.
	Waiting kernel.Array[int32]
	release float32
	// gains is what a pass adds to the ground, and east and south what it moves. They are negative for the other way.
	gains, east, south kernel.Array[int32]
	Layer              kernel.Array[float32] // of what has settled, in metres
	Rest               float32
	quantum            float32
}

// Falls are those from a cell to the lower neighbour on each axis. They are negative to the west and the north.
type Falls struct{ east, south float32 }

// FallsAt has 0 on an axis where no neighbour is lower.
func (f *Flow) FallsAt(cell int) Falls {
	return Falls{f.fallAlong(cell, 1), f.fallAlong(cell, f.Stride)}
}

func (f *Flow) fallAlong(cell, step int) float32 {
	height := f.Heights.At[cell]
	fall, back := max(height-f.Heights.At[cell+step], 0), max(height-f.Heights.At[cell-step], 0)
	if back > fall {
		fall = -back
	}
	return float32(fall)
}

// Slope is that of the steepest way down.
func (f Falls) Slope() float32 { return portable.Length(f.east, f.south) }

// hollowness is half of how far a cell lies below the mean of its neighbours.
func (f *Flow) hollowness(cell int) float32 {
	h := f.Heights.At
	return float32(float32(h[cell-1]-h[cell]+h[cell+1]-h[cell]+h[cell-f.Stride]-h[cell]+h[cell+f.Stride]-h[cell]) * 0.125)
}

// Plan decides what becomes of a cell's load, and of what it has just taken from the ground. It changes no height.
func (f *Flow) Plan(cell int, falls Falls, taken int32) {
	height, load := f.Heights.At[cell], f.Load.At[cell]+taken
	slope := falls.Slope()
	room := portable.Clamp(portable.Least((f.Rest-slope)*0.5, f.hollowness(cell)+float32(mostBulge*f.Rest)), 0, mostLoad)
	laid := min(int32(room), load)
	if f.HasLock() {
		_, above := f.Room(cell, height)
		laid = min(int32(float32(laid)*f.Freedom(cell)), laid, above)
	}
	var east, south int32
	if sum := portable.Abs(falls.east) + portable.Abs(falls.south); sum > 0 {
		moving := min(load-laid, mostLoad)
		east = min(int32(float32(moving)*(portable.Abs(falls.east)/sum)), moving)
		south = moving - east
		if falls.south == 0 { // whatever the rounding
			east, south = moving, 0
		}
	}
	f.gains.At[cell] = laid - taken
	f.east.At[cell], f.south.At[cell] = withSignOf(falls.east, east), withSignOf(falls.south, south)
}

func withSignOf(fall float32, amount int32) int32 {
	if fall < 0 {
		return -amount
	}
	return amount
}

// Idle is Plan for a cell that has no load and takes none.
func (f *Flow) Idle(cell int) { f.gains.At[cell], f.east.At[cell], f.south.At[cell] = 0, 0, 0 }

// Yield is what the masks and the sea let a cell give of some units, which are not negative. fall is for
// [terrain.Ground.Erodibility].
func (f *Flow) Yield(cell int, wanted, fall float32) int32 {
	height := f.Heights.At[cell]
	allowed := terrain.ClampToAsked(int32(f.Allow(cell, height, wanted, fall, 1)), int32(wanted))
	return max(min(allowed, height-f.Sea-1, 4*mostLoad-f.Load.At[cell]), 0)
}

// Take is for a source that plans no pass. It sets aside what a cell is about to lose.
func (f *Flow) Take(cell int, wanted float32) {
	units := f.Yield(cell, wanted, wanted)
	units = max(min(units, 4*mostLoad-f.Waiting.At[cell]), 0)
	f.gains.At[cell] = -units
	f.Waiting.At[cell] += units
}

// Spare is scratch for such a source. Its rim must stay 0, unless the edges wrap.
func (f *Flow) Spare() kernel.Array[int32] { return f.east }

//gully:kernel
func planCell(f *Flow, x, y int) {
	cell := f.Index(x, y)
	f.Idle(cell)
	if f.release > 0 {
		waiting := f.Waiting.At[cell]
		released := min(int32(float32(waiting)*f.release), waiting)
		if f.release == 1 {
			released = waiting
		}
		f.Waiting.At[cell] -= released
		f.Load.At[cell] += released
	}
	if kernel.Clustered(f.Load.At[cell] > 0) {
		f.Plan(cell, f.FallsAt(cell), 0)
	}
}

// moveLoad carries out the plans, and returns what the land loses. In the sum, all cancels but what has reached the sea
// or an edge.
//
//gully:kernel
func moveLoad(f *Flow, x, y int) kernel.Sum {
	cell := f.Index(x, y)
	east, south := f.east.At, f.south.At
	arriving := max(east[cell-1], 0) + max(-east[cell+1], 0) + max(south[cell-f.Stride], 0) + max(-south[cell+f.Stride], 0)
	net := arriving - max(east[cell], -east[cell]) - max(south[cell], -south[cell])
	if f.Heights.At[cell] <= f.Sea {
		return 0
	}
	// A hollow that fills slowly could gather more than an int32 holds.
	kept := f.Load.At[cell] - f.gains.At[cell]
	net = min(net, max(8*mostLoad-kept, 0))
	f.Load.At[cell] = kept + net
	f.raise(cell, f.gains.At[cell])
	return kernel.Sum(-net)
}

// raise adds to the ground and its debris. A fall takes the debris first.
func (f *Flow) raise(cell int, units int32) {
	f.Heights.At[cell] += units
	f.Layer.At[cell] = portable.Greatest(f.Layer.At[cell]+float32(float32(units)*f.quantum), 0)
}

// addGain follows Take.
//
//gully:kernel
func addGain(f *Flow, x, y int) {
	cell := f.Index(x, y)
	f.raise(cell, f.gains.At[cell])
}

//gully:kernel
func exportLoad(f *Flow, x, y int) kernel.Sum {
	cell := f.Index(x, y)
	load := f.Load.At[cell] + f.Waiting.At[cell]
	f.Load.At[cell], f.Waiting.At[cell] = 0, 0
	return kernel.Sum(load)
}

//gully:kernel
func sumLoad(f *Flow, x, y int) kernel.Sum {
	cell := f.Index(x, y)
	return kernel.Sum(f.Load.At[cell] + f.Waiting.At[cell])
}
