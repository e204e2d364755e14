// Package hillslope rounds hills by nonlinear soil creep (Roering, Kirchner and Dietrich 1999).
//
//	∂z/∂t = uplift - ∇·q,   q = -D·∇z / (1 - u²),   u = |∇z|/Sc
//
// The scheme is explicit, on the faces of package slide. The law stiffens by f(u) = (1 + u²)/(1 - u²)², so u is capped,
// and each time step is cut into ceil(D·f·dt/dx²/0.2) sub-steps. If the budget allows fewer, the cap is lowered to suit
// them: less moves than the law says, but the scheme stays stable. Uplift can push capped ground past Sc, and passes of
// talus then bring it back.
package hillslope

import (
	"math"

	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/slide"
	"github.com/gully/gully/sim/internal/terrain"
)

// fewestSteps is how many automatic steps a stage has at least, so that uplift and creep go hand in hand.
const fewestSteps = 32

var Process = process.Process{
	Name:        "hillslope",
	Label:       "Hillslope",
	Help:        "Soil creeps downhill over millennia, which rounds hilltops and leaves straight slopes below them.",
	Length:      "years",
	Trial:       "diffusivity=0.1 step_years=50000 uplift=0.0001 talus=false",
	DeviceBytes: slide.DeviceBytes,
	Scaling:     func(param.Values) float64 { return 2 },
	Remedy:      "raise %s, or shorten %s",
	RemedyKeys:  []string{"max_substeps", "step_years"},
	Dry:         true,
	Params: []param.Param{
		process.Years(0, "50000 on a map of 10 km, by its area"),
		{Key: "diffusivity", Label: "Creep", Unit: "m²/yr",
			Min: 0, Max: 100, SliderMin: 0.0001, SliderMax: 1, Default: 0.01, Log: true,
			Help: "How fast soil moves on a gentle slope: more makes broader, rounder hills."},
		{Key: "critical_slope", Label: "Critical slope", Unit: "m/m",
			Min: 0, Max: 10, SliderMin: 0, SliderMax: 2, Default: 1.2,
			Help: "The slope at which creep turns into sliding; 0 is plain diffusion, which only blurs."},
		process.Uplift,
		{Key: "talus", Label: "Talus safety net", Switch: true, Max: 1, Default: 1,
			Help: "Whether ground that is left steeper than the critical slope slumps back to it."},
		{Key: "talus_passes", Label: "Safety net passes",
			Min: 1, Max: 1e6, SliderMin: 32, SliderMax: 50000, Log: true, Whole: true,
			Auto: "4096, shared among the repeats of a group",
			Help: "How long the safety net may take at the end of each turn: tall cliffs need more to slump all the way."},
		{Key: "slope_cap", Label: "Slope cap", Unit: "of critical",
			Min: 0, Max: 0.999, SliderMin: 0.5, SliderMax: 0.99, Default: 0.9,
			Help: "Steeper ground creeps no more readily than this: nearer to 1 is truer and much slower."},
		{Key: "max_substeps", Label: "Sub-step budget",
			Min: 1, Max: 1e6, SliderMin: 1, SliderMax: 5000, Default: 200, Log: true, Whole: true,
			Help: "The most passes that a time step may take: where that is too few, the slope cap is lowered."},
		process.StepYears("as long as the budget allows at the slope cap"),
	},
	Resolve: func(values param.Values, grid *terrain.Grid, turns int) {
		scale := grid.Side() / process.UsualSide
		values.Suggest("years", min(max(50000*scale*scale, 0.01), 1e9))
		values.Suggest("talus_passes", float64(max(4096/turns, 1)))
		s := newSettings(values)
		affordable := s.budget * slide.MaxRate / (s.courant(grid, 1) * stiffness(s.limit))
		values.Suggest("step_years", min(affordable, s.years/process.Steps(fewestSteps, float64(turns))))
	},
	Cost: func(values param.Values, grid *terrain.Grid) float64 {
		const likelyTalus = 0.25
		s := newSettings(values)
		steps := process.Steps(s.years, s.step)
		count, _ := s.subSteps(s.courant(grid, s.years/steps), s.limit)
		return (float64(steps*count) + float64(s.talus*likelyTalus)) * slide.Cost(grid)
	},
	Begin: begin,
}

type settings struct {
	years, step, diffusivity, critical, uplift float64
	limit, budget                              float64 // of u, and of sub-steps
	talus                                      float64 // the most passes at the end; 0 without the safety net
}

func newSettings(values param.Values) settings {
	s := settings{
		years:       values["years"],
		step:        values["step_years"],
		diffusivity: values["diffusivity"],
		critical:    values["critical_slope"],
		uplift:      values["uplift"],
		budget:      values["max_substeps"],
	}
	if s.critical > 0 {
		s.limit = values["slope_cap"]
		s.talus = values["talus"] * values["talus_passes"]
	}
	return s
}

// courant is D·dt/dx².
func (s settings) courant(grid *terrain.Grid, years float64) float64 {
	return s.diffusivity * years / (grid.CellSize * grid.CellSize)
}

// stiffness is f(u).
func stiffness(u float64) float64 {
	square := float64(u * u)
	return (1 + square) / ((1 - square) * (1 - square))
}

// subSteps returns how many sub-steps a step takes where the steepest ground has that u, and the highest cap at which
// they are stable.
func (s settings) subSteps(courant, steepest float64) (count, limit float64) {
	linear := process.Steps(courant, slide.MaxRate)
	count = min(process.Steps(courant*stiffness(min(steepest, s.limit)), slide.MaxRate), max(s.budget, linear))
	if count >= process.Steps(courant*stiffness(s.limit), slide.MaxRate) {
		return count, s.limit
	}
	f := max(count*slide.MaxRate/courant, 1)
	return count, math.Sqrt(max(2*f+1-math.Sqrt(8*f+1), 0) / (2 * f))
}
