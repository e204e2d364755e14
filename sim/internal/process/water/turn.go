package water

import (
	"math"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/flow"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

const (
	// checkSteps is the steps between searches for the fastest water, each of which waits for a device.
	checkSteps  = 32
	fewestSteps = 128
	leastSpan   = 1e-9 // seconds; so that nothing underflows
	// The time step starts at firstShare of what the first check allows, and grows by at most maxGrowth at each later
	// one.
	firstShare, maxGrowth = 0.25, 1.5

	maxConcentration = 100 // of load in water: a turn stands for many storms
	cutShare         = 0.1 // of its fall that a cell may lose in a step
	// calming times the roughness is the share of a wave that is lost in crossing a cell. Manning's law alone would let
	// a deep lake ring.
	calming = 0.05
	// The dither steps through its levels by about the golden ratio.
	ditherLevels, ditherStride = 256, 157
	// In this last part of a turn the capacity falls to 0, so that the load settles while the water can still shape it.
	clearingShare = 0.2
)

// backend keeps and moves the water, on the CPU or on a device.
type backend interface {
	// sheet sets the rules for pour and step. Its result is valid until the next step.
	sheet(r *rules) *sheet
	pour(springs []inflow)
	// step ends by refreshing the rim.
	step()
	save() motion
	close()
}

// motion is what the water has beside its depth. It ends with the turn.
type motion struct {
	discharge []float32
	load      []int32
}

func newMotion(grid *terrain.Grid) motion {
	return motion{make([]float32, 2*grid.Len()), make([]int32, grid.Len())}
}

type progress struct {
	elapsed, span     float64 // seconds so far, and of a step
	steps             int64
	filled, deposited bool
}

type turn struct {
	process.Inputs
	progress
	backend      backend
	values       param.Values
	seconds      float64
	springs      []spring
	springFlow   float64 // m³/s, of them all
	stepsAtBegin int64   // the steps before Begin

	// These are the present step's.
	stepRules rules
	inflows   []inflow
}

type saved struct {
	progress
	motion
	inTransit int64
}

func begin(in process.Inputs, from process.Saved) process.Turn {
	s, resumed := from.(saved)
	g := in.Terrain
	if !resumed {
		g.BeginFlowTurn()
	}
	t := &turn{Inputs: in, progress: s.progress, stepsAtBegin: s.steps}
	if g.Device != nil {
		t.backend = newDeviceBackend(g, s.motion)
	} else {
		t.backend = newCPUBackend(g, s.motion)
	}
	return t
}

func (t *turn) Tune(values param.Values, stop bool) {
	t.values = values
	t.seconds = values["seconds"]
	t.springs, t.springFlow = placeSprings(t.Inputs, values)
	if stop {
		t.seconds = 0
	}
}

func (t *turn) Step() {
	if t.elapsed >= t.seconds {
		t.depositLoad()
		t.Terrain.Enforce() // a brush may just have sunk the ground under the load
		t.deposited = true
		return
	}
	fill := t.values[FillKey] == 1 && !t.filled
	t.filled = t.values[FillKey] == 1
	if fill {
		fillLakes(t.Terrain)
	}
	if fill || t.steps%checkSteps == 0 {
		t.chooseTimeStep()
	}
	span := min(t.span, t.seconds-t.elapsed)
	t.setInflows(span)
	s := t.backend.sheet(t.rules(span))
	t.backend.pour(t.inflows)
	if s.maskedRain > 0 {
		terrain.Run(t.Terrain, rainKernel, s, t.Terrain.Live())
	}
	t.backend.step()
	t.elapsed += span
	t.steps++
	if span < t.span {
		t.elapsed = t.seconds
	}
}

// depositLoad ends the load's journey. A torrent may still carry many times its depth, which would be left as a ridge
// in each river and a step at each lake. So if the map has an outlet, all but a thin layer goes on and out.
func (t *turn) depositLoad() {
	const thickest = 1.0 / 3 // cell widths
	g := t.Terrain
	r := t.rules(1)
	r.maxLoad = 1 << 30
	if g.Leaks() || g.HasCoast() {
		r.maxLoad = min(r.maxLoad, float32(thickest*g.CellSize/g.Quantum))
	}
	terrain.RunLosing(g, depositKernel, t.backend.sheet(r), g.Live())
}

// fillLakes raises the water in each hollow to where it spills.
func fillLakes(g *terrain.Terrain) {
	g.OnHost(func() {
		network := flow.New(g)
		network.Flood(flow.Never)
		g.SumRows(func(row int) int64 {
			for cell := row; cell < row+g.Columns; cell++ {
				g.Water[cell] = max(g.Water[cell], float32(float64(network.Level[cell]-g.Heights[cell])*g.Quantum))
			}
			return 0
		})
	})
}

// chooseTimeStep sets the longest step that stays stable until the next check.
func (t *turn) chooseTimeStep() {
	t.Terrain.Record()
	cell := t.Terrain.CellSize
	square := terrain.Run(t.Terrain, fastestKernel, t.backend.sheet(t.rules(1)), t.Terrain.Live()).Float()
	span := min(t.seconds/fewestSteps, cell/math.Sqrt(float64(square)))
	// The step must also allow for the water that arrives before the next check.
	var strongest float64
	for _, s := range t.springs {
		strongest = max(strongest, s.flow)
	}
	if rising := float64(t.values["rain"]*mmPerHour) + strongest/(cell*cell); rising > 0 {
		span = min(span, portable.Pow(waveCourant*waveCourant*cell*cell/(gravity*rising*checkSteps), 1.0/3))
	}
	if t.steps == 0 {
		t.span = span * firstShare
	} else {
		t.span = min(span, t.span*maxGrowth)
	}
}

// rules returns the constants of a step, which are valid until the next call.
func (t *turn) rules(span float64) *rules {
	g, v := &t.Terrain.Grid, t.values
	span = max(span, leastSpan)
	crossing := g.CellSize / span
	share := func(rate float64) float32 { return float32(rate * span / (1 + float64(rate*span))) }
	clearing := min((1-process.Share(t.elapsed, v["seconds"]))/clearingShare, 1)
	// A short step would afford a faster current. But then a deep lake, which shortens the step, would make the
	// torrents of the whole map break into surges.
	maxSpeed := maxCurrentCourant * min(crossing, maxCurrent/currentCourant)
	r := &t.stepRules
	*r = rules{
		calm:         float32(calming * v["roughness"] / crossing),
		perShelter:   float32(1 / v["cutting_depth"]),
		dither:       float32(t.steps*ditherStride%ditherLevels) / ditherLevels,
		undercut:     float32(v["banks"] * v["capacity"] / crossing / g.CellSize),
		quantum:      float32(g.Quantum),
		push:         float32(gravity / crossing),
		friction:     float32(gravity * v["roughness"] * v["roughness"] * span),
		deepest:      float32(maxWaveCourant * maxWaveCourant * crossing * crossing / gravity),
		maxSpeed:     float32(maxSpeed),
		perCell:      float32(1 / crossing),
		gain:         float32((v["rain"] - v["evaporation"]) * mmPerHour * span),
		capacity:     float32(v["capacity"] * clearing / g.CellSize / g.Quantum),
		loadPerDepth: float32(maxConcentration / g.Quantum),
		maxLoad:      float32(min(t.Relief/g.Quantum/32, 1<<22)),
		erosion:      share(v["erosion"]),
		deposition:   share(v["deposition"]),
		cut:          float32(cutShare / g.Quantum),
	}
	r.maskDither = float32(portable.Hash(uint32(t.steps))%ditherLevels) / ditherLevels
	if t.Terrain.HasRainMask() {
		r.gain, r.maskedRain = float32(-v["evaporation"]*mmPerHour*span), float32(v["rain"]*mmPerHour*span)
	}
	r.softness, r.looseness = process.Loosening(v, float64(r.erosion))
	// Flow is the mean discharge over the rain, with the springs counted as rain. The kernel has twice the discharge.
	const leastRain = 1 * mmPerHour
	rain := float64(v["rain"]*mmPerHour) + t.springFlow/(float64(g.Width*g.Height)*g.CellSize*g.CellSize)
	r.flowUnit = float32(span / (2 * v["seconds"] * max(rain, leastRain)))
	return r
}

func (t *turn) Share() float64 {
	const settling = 0.001 // the last step's share
	if t.deposited {
		return 1
	}
	return (1 - settling) * process.Share(t.elapsed, t.seconds)
}

func (t *turn) Save() process.Saved {
	s := saved{progress: t.progress, motion: t.backend.save()}
	g := t.Terrain
	for y := range g.Rows {
		s.inTransit += terrain.Sum(s.load[g.Index(0, y):][:g.Columns])
	}
	return s
}

func (t *turn) Updates() int64 {
	return (t.steps - t.stepsAtBegin) * int64(t.Terrain.Columns*t.Terrain.Rows)
}
func (t *turn) Close() { t.backend.close() }

func (s saved) Bytes() int       { return 4 * (len(s.discharge) + len(s.load)) }
func (s saved) InTransit() int64 { return s.inTransit }
