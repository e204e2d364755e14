package rainfall

import (
	"math"
	"math/bits"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

const (
	cellBits       = process.CellBits
	oneCell        = 1 << cellBits
	fullWater      = 1 << 30
	normalZSquared = 1.359556 // 1.166², the square of the normal's vertical part
	tinySquare     = 1e-12    // added to the square of the speed, so that it has an inverse root
	// Above steadyDeposition a step would overshoot and turn slopes into noise, so bite scales it down.
	steadyDeposition = 0.3
	// fullRunoff is what a fresh drop adds to the runoff for each cell that it moves, up to longestRun cells.
	fullRunoff = 64
	longestRun = 16
)

// drop is one drop in flight. A slot of kernel.glsl begins with the same fields.
type drop struct {
	x, y   int32   // in 1/oneCell of a live cell
	vx, vy float32 // cells a step
	water  int32
	load   int32 // units of height
}

// rules are the constants of a round. The assembly reads them by name, and the shaders as uniforms.
type rules struct {
	steepness           float32 // from a Sobel sum to the normal's horizontal part
	density             float32
	keep                float32 // 1 - friction
	deposition          float32
	bite                float32 // how much of the way down or up the drops on a cell may move it in a step
	maxSpeed            float32 // keeps a step shorter than the map
	maxLoad             float32
	maxPile             float32 // how far a deposit may rise above the highest neighbour
	softness, looseness float32
	sea                 int32
	sampling            int32 // 1 if this round adds to the runoff
	evaporation         int32
	dryBelow            int32

	stride       int32
	spanX, spanY int32 // the live cells, as a position
	wrapX, wrapY int32 // the span if edges wrap, else 0
	// The position that "there" is read at is held within these: the rim if drops can leave, else the live cells.
	minReach, maxReachX, maxReachY int32
	edges                          terrain.Edges
	masks                          int32

	keyX, keyY uint32
	firstBorn  uint32 // the number of the first drop born in this round
	births     int32
	firstSlot  int32 // where the device keeps that drop
	slots      int32
}

func newRules(s process.Inputs, values param.Values) rules {
	grid := &s.Terrain.Grid
	relief := max(s.Relief/s.Terrain.Quantum, 1)
	r := rules{
		steepness:   float32(0.3 * values["scale"] / 8 * 2 / relief),
		density:     float32(values["density"]),
		keep:        float32(1 - values["friction"]),
		deposition:  float32(values["deposition"]),
		bite:        float32(steadyDeposition / max(values["deposition"], steadyDeposition)),
		maxSpeed:    float32(min(grid.Columns-1, grid.Rows-1, 4096)),
		maxLoad:     float32(relief / 4),
		maxPile:     float32(relief / 4096),
		evaporation: int32(math.Round(values["evaporation"] * fullWater)),
		sea:         grid.Sea,
		stride:      int32(grid.Stride),
		spanX:       int32(grid.Columns * oneCell),
		spanY:       int32(grid.Rows * oneCell),
		edges:       grid.Edges,
		masks:       s.Terrain.MasksAt(),
		keyX:        portable.Key(s.Key, 0),
		keyY:        portable.Key(s.Key, 1),
	}
	r.softness, r.looseness = process.Loosening(values, values["deposition"])
	r.dryBelow = r.evaporation / 2
	r.maxReachX, r.maxReachY = r.spanX-1, r.spanY-1
	switch grid.Edges {
	case terrain.Wrap:
		r.wrapX, r.wrapY = r.spanX, r.spanY
	case terrain.Open, terrain.Fixed:
		r.minReach = -1
		r.maxReachX, r.maxReachY = r.spanX, r.spanY
	case terrain.Closed:
	}
	return r
}

// birthplace is where on one axis the drop of that number falls.
func birthplace(number, key uint32, span int32) int32 {
	at, _ := bits.Mul32(portable.Hash(portable.Hash(number)+key), uint32(span))
	return int32(at)
}

// rainRoll is the random number that decides whether a drop falls where the rain is masked.
func (r *rules) rainRoll(number uint32) uint32 {
	return portable.Hash(portable.Hash(number) + (r.keyX ^ r.keyY))
}

// cellAt is the index of the cell under a position.
func (r *rules) cellAt(x, y int32) int32 {
	return (y>>cellBits+1)*r.stride + x>>cellBits + 1
}

// step moves a drop that shares its cell with crowd - 1 others, and returns what it takes from that cell.
// A drop in the sea ends with its load. A dry one only lays its load down.
func (r *rules) step(d *drop, heights, bedrock []int32, cell int32, crowd uint8) (taken int32) {
	if heights[cell] <= r.sea {
		d.water = ended
		return 0
	}
	if d.water < r.dryBelow {
		taken = -d.load
		d.load = 0
		d.water = ended
		return taken
	}

	// Sense the ground.
	north, middle, south := heights[cell-r.stride-1:][:3], heights[cell-1:][:3], heights[cell+r.stride-1:][:3]
	here := middle[1]
	slopeX := north[0] + 2*middle[0] + south[0] - (north[2] + 2*middle[2] + south[2])
	slopeY := north[0] + 2*north[1] + north[2] - (south[0] + 2*south[1] + south[2])
	highest := max(north[0], north[1], north[2], middle[0], here, middle[2], south[0], south[1], south[2])
	share := process.Shares[crowd]

	// Move.
	volume := float32(d.water) * (1.0 / fullWater)
	mass := volume * r.density
	forceX, forceY := float32(slopeX)*r.steepness, float32(slopeY)*r.steepness
	push := portable.Rsqrt((float32(forceX*forceX) + float32(forceY*forceY) + normalZSquared) * (mass * mass))
	vx := portable.Clamp(d.vx+float32(forceX*push), -r.maxSpeed, r.maxSpeed)
	vy := portable.Clamp(d.vy+float32(forceY*push), -r.maxSpeed, r.maxSpeed)
	d.x, d.y = wrap(d.x+int32(vx*oneCell), r.wrapX), wrap(d.y+int32(vy*oneCell), r.wrapY)
	d.vx, d.vy = vx*r.keep, vy*r.keep
	there := heights[r.cellAt(min(max(d.x, r.minReach), r.maxReachX), min(max(d.y, r.minReach), r.maxReachY))]

	// Exchange material with the cell left behind.
	square := float32(d.vx*d.vx) + float32(d.vy*d.vy) + tinySquare
	speed := square * portable.Rsqrt(square)
	fall := float32(max(here-max(there, r.sea+1), 0))
	capacity := portable.Clamp(float32(volume*speed*fall), 0, r.maxLoad)
	wanted := volume * r.deposition * (capacity - float32(d.load))
	if r.looseness > 0 {
		wanted = terrain.Loosen(float32(wanted), float32(here-bedrock[cell])*share, r.softness, r.looseness)
	}
	room := float32(highest-here) + r.maxPile
	spare := float32(volume*r.maxLoad*4) - float32(d.load) // or a drop could dry with a heap to lay down
	bite := share * r.bite
	taken = int32(portable.Least(portable.Clamp(wanted, -room*bite, fall*bite), spare))
	d.load += taken
	d.water -= r.evaporation
	return taken
}

// runoff is what a drop adds to the cell that it has just left.
func runoff(water int32, vx, vy float32) int32 {
	square := float32(vx*vx) + float32(vy*vy) + tinySquare
	return int32(float32(max(water, 0)) * (1.0 * fullRunoff / fullWater) *
		portable.Least(square*portable.Rsqrt(square), longestRun))
}

const ended = math.MinInt32

// meetEdge reports whether a drop is still on the live cells after a step, and turns it back at a closed edge.
func (r *rules) meetEdge(d *drop) (stays bool) {
	outX, outY := uint32(d.x) >= uint32(r.spanX), uint32(d.y) >= uint32(r.spanY)
	if r.edges != terrain.Closed {
		return !outX && !outY
	}
	if outX {
		d.x = bounce(d.x, r.spanX)
		d.vx = -d.vx
	}
	if outY {
		d.y = bounce(d.y, r.spanY)
		d.vy = -d.vy
	}
	return true
}

// bounce mirrors a position in the edge that it has crossed. Stopping at the edge would gather fast drops in the
// corners.
func bounce(position, span int32) int32 {
	edge := min(max(position, 0), span-1)
	return edge - (position - edge)
}

// wrap brings a position within one span of the live cells onto them. A span of 0 changes nothing.
func wrap(position, span int32) int32 {
	p, s := uint32(position), uint32(span)
	return int32(min(p, p+s, p-s))
}
