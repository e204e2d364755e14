package rivers

import (
	"math"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/process/rivers/heads"
	"github.com/gully/gully/sim/internal/process/rivers/local"
)

type progress struct {
	elapsed float64 // years
	owed    float64 // metres of uplift that were less than a unit
}

type turn struct {
	process.Inputs
	progress
	solver *solver // nil until flow is routed over the whole map
	values param.Values
	years  float64
	steps  int64
}

func begin(in process.Inputs, from process.Saved) process.Turn {
	s, _ := from.(progress)
	return &turn{Inputs: in, progress: s}
}

func (t *turn) Tune(values param.Values, stop bool) {
	t.values = values
	t.years = values["years"]
	if stop {
		t.years = t.elapsed
	}
}

func (t *turn) Step() {
	steps := process.Steps(t.years-t.elapsed, t.values["step_years"])
	span := (t.years - t.elapsed) / steps
	t.owed += float64(t.values["uplift"] * span)
	done := true
	recordsFlow := steps == 1 && !t.Terrain.HeightsOnly
	if (isLocal(t.values, &t.Terrain.Grid) || t.KeepsHollows && mayBeLocal(t.values, &t.Terrain.Grid)) && !t.Painted {
		t.stepLocally(span, recordsFlow)
	} else { // the terrain is on a device if the turn was to be local
		t.Terrain.OnHost(func() { done = t.stepGlobally(span, recordsFlow) })
	}
	if !done {
		return
	}
	t.steps++
	if steps == 1 { // the end of a turn is accounted for anyway
		t.elapsed = t.years
		return
	}
	t.elapsed += span
	t.Terrain.Account(false)
}

func (t *turn) stepGlobally(years float64, recordsFlow bool) (done bool) {
	if t.solver == nil {
		t.solver = newSolver(t.Terrain, t.Springs)
	}
	untouched := t.GiveUp != nil && t.values["uplift"] == 0 && t.Terrain.HasRoom(t.owed)
	t.Terrain.ApplyUplift(&t.owed)
	done = t.solver.solve(t.values, t.law(years), func() bool { return untouched && t.GiveUp() })
	if done && recordsFlow {
		t.solver.recordFlow()
	}
	return done
}

func (t *turn) stepLocally(years float64, recordsFlow bool) {
	g := t.Terrain
	t.solver = nil
	if t.owed >= g.Quantum {
		g.OnHost(func() { g.ApplyUplift(&t.owed) })
	}
	local.Erode(g, t.law(years), recordsFlow)
}

// law is that of a step of some years.
func (t *turn) law(years float64) local.Law {
	g, values := &t.Terrain.Grid, t.values
	law := local.Law{
		Power: values["erodibility"] * years *
			portable.Pow(g.CellSize*g.CellSize, values["area_exponent"]) / g.CellSize,
		Exponent:   values["area_exponent"],
		MaxArea:    math.MaxFloat32,
		Deposition: values["deposition"],
		Softness:   values["softness"],
		LeastSlope: process.Slope(values, "min_angle") * g.CellSize / g.Quantum,
		BedSlope:   values["bed_slope"] * process.Steepness(values) * g.CellSize / g.Quantum,
		Heads:      heads.New(g, values["min_area"], values["patchiness"], process.Steepness(values), t.Seed, int(values[levelKey])),
	}
	if most, ok := values["max_area"]; ok {
		law.MaxArea = most
	}
	return law
}

func (t *turn) Share() float64      { return process.Share(t.elapsed, t.years) }
func (t *turn) Save() process.Saved { return t.progress }
func (t *turn) Updates() int64      { return t.steps * int64(t.Terrain.Columns*t.Terrain.Rows) }
func (t *turn) Close()              { t.solver.recycle() }

func (progress) Bytes() int       { return 0 }
func (progress) InTransit() int64 { return 0 }
