package sim_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// scaled is shape with cells of that many metres, and x and y in metres.
func scaled(width, height int, cell float64, f func(x, y float64) float64) *sim.Heightmap {
	m := shape(width, height, func(x, y float64) float64 { return f(x*cell, y*cell) })
	m.CellSize = cell
	return m
}

// steadyFall is z(0) - z(x) on a steady ridge with D = 0.003 and Sc = 1.2.
func steadyFall(uplift, x float64) float64 {
	const stiff = 0.003 * 1.2 * 1.2
	b := math.Hypot(1, 2*uplift*x/(0.003*1.2))
	return stiff / (2 * uplift) * (b - 1 - math.Log((1+b)/2))
}

func steepest(values []float32, width int, cell float64) (most float64) {
	for i := width + 1; i < len(values)-width-1; i++ {
		if x := i % width; x > 0 && x < width-1 {
			most = max(most, math.Hypot(float64(values[i+1]-values[i-1]), float64(values[i+width]-values[i-width]))/(2*cell))
		}
	}
	return most
}

func TestHillslopeSubSteps(t *testing.T) {
	cliff := shape(16, 16, func(x, _ float64) float64 { return 10 * x })
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		for settings, want := range map[string]struct{ passes, limit float64 }{
			"slope_cap=0.9":                    {73, 0.9},
			"slope_cap=0.95":                   {291, 0.95},
			"critical_slope=10 slope_cap=0.95": {73, 0.95}, // the ground has u = 0.9
			"max_substeps=20":                  {20, 0.8087},
			"max_substeps=1":                   {2, 0.324}, // the linear law takes 2
		} {
			source := cliff
			if strings.HasPrefix(settings, "critical") {
				source = shape(16, 16, func(x, _ float64) float64 { return 9 * x })
			}
			recipe := with(stages("hillslope diffusivity=0.29 years=1 step_years=1 max_substeps=1000 talus=false "+settings), "terrain.edges", "closed")
			r := erode(on(backend), recipe, source).report.Stages[0]
			within(t, settings+": sub-steps", float64(r.Updates)/256, want.passes, want.passes)
			used := r.Used["slope_cap"]
			within(t, settings+": the cap", used, want.limit-1e-3, want.limit+1e-3)
			if lowered := strings.HasPrefix(settings, "max"); lowered != (len(r.Notes) == 1) {
				t.Errorf("%s: the notes are %q", settings, r.Notes)
			} else if lowered {
				within(t, "what that cap asks for", 0.29*(1+used*used)/((1-used*used)*(1-used*used))/0.2, want.passes-1e-9, want.passes+1e-9)
			}
		}
	})
}

func TestHillslopeNeverGoesUnstable(t *testing.T) {
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		recipe := with(stages("hillslope diffusivity=1 years=40 step_years=40 max_substeps=1 slope_cap=0.999 talus=false"), "terrain.edges", "wrap")
		o := erode(on(backend), recipe, harsh["spiky"])
		mean := total(o.before) / float64(len(o.before))
		within(t, "the highest over the mean", float64(slices.Max(o.after))/mean, 1, 1.1)
		within(t, "the lowest over the mean", float64(slices.Min(o.after))/mean, 0.9, 1)
	})
}

func TestHillslopeRaisesASteadyRidge(t *testing.T) {
	const want = 27.457
	within(t, "the closed form", steadyFall(1e-4, 50), want-0.001, want+0.001)
	strip := scaled(41, 16, 2.5, func(x, _ float64) float64 { return -math.Floor(math.Abs(x) / 50) }) // a plain with sea at ±50 m
	recipe := with(stages("hillslope diffusivity=0.003 critical_slope=1.2 uplift=1e-4 years=1500000"), "terrain.edges", "wrap", "terrain.sea", "-0.0001")
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		o := erode(on(backend), recipe, strip)
		within(t, "the relief over the closed form", float64(slices.Max(o.after))/want, 0.995, 1.005)
		v := o.report.Volume
		within(t, "the heights' gain less the ledger's", ((total(o.after)-total(o.before))*2.5*2.5-v.Uplifted-v.Resampled+v.Exported)/v.Eroded, -1e-6, 1e-6)
	})
}

// roundness is the longest over the shortest radius of a contour around the centre of a square map.
func roundness(values []float32, side int, height float64) float64 {
	var radii []float64
	for angle := 0.0; angle < 360; angle += 7.5 {
		r := 0.0
		for sampleAt(values, side, r*math.Cos(angle*degree), r*math.Sin(angle*degree)) > height {
			r += 0.005
		}
		radii = append(radii, r)
	}
	return slices.Max(radii) / slices.Min(radii)
}

// The sea's cells are base level at their centres, and those
// next to the land lie 0.3 of a cell beyond the shore on average, so the shore is that much within the radius.
func TestHillslopeRaisesASteadyRoundHill(t *testing.T) {
	t.Parallel()
	const side, cell, radius, want = 85, 2.5, 100, 99.63
	within(t, "the closed form", steadyFall(7e-4/2, radius), want-0.01, want+0.01)
	const shore = radius - 0.3*cell
	recipe := with(stages("hillslope diffusivity=0.003 critical_slope=1.2 uplift=7e-4 slope_cap=0.99 max_substeps=5000 years=100000"),
		"terrain.edges", "closed", "terrain.sea", "0")
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		recipe, island := recipe, func(x, y float64) float64 { return 0.9 * (shore - math.Hypot(x, y)) }
		if backend == "gpu" { // a software driver would take minutes from a cone, so this hill is only 3% too high
			recipe = with(recipe, "hillslope.years", "20000")
			island = func(x, y float64) float64 {
				return 1.03 * (steadyFall(7e-4/2, shore) - steadyFall(7e-4/2, math.Hypot(x, y)))
			}
		}
		after := erodeAtLength(t, backend, recipe, scaled(side, side, cell, island)).after
		within(t, "the height over the closed form", float64(slices.Max(after))/want, 0.99, 1.01)
		within(t, "roundness", roundness(after, side, want/2), 1, 1.01)
	})
}

func TestLinearHillslopeSpreadsAGaussian(t *testing.T) {
	const side, first, diffusivity, years = 97, 16.0, 0.01, 2000
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		for _, base := range []float64{0, 3000} {
			hill := shape(side, side, func(x, y float64) float64 { return base + 5*math.Exp(-(x*x+y*y)/(2*first)) })
			recipe := with(stages(fmt.Sprint("hillslope critical_slope=0 diffusivity=", diffusivity, " years=", years)), "terrain.edges", "closed")
			peak := float64(slices.Max(erode(on(backend), recipe, hill).after)) - base
			within(t, fmt.Sprint("σ² from the peak over the closed form, at ", base, " m"), 5*first/peak/(first+2*diffusivity*years), 0.995, 1.005)
		}
	})
}

func TestTheSafetyNetHoldsTheCriticalSlope(t *testing.T) {
	plain := scaled(33, 33, 5, func(_, _ float64) float64 { return 0 })
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		slope := func(talus string) float64 {
			recipe := with(stages("hillslope diffusivity=0.003 critical_slope=0.8 uplift=0.002 years=60000 talus="+talus), "terrain.edges", "fixed")
			return steepest(erode(on(backend), recipe, plain).after, 33, 5) / 0.8
		}
		within(t, "the steepest slope over the critical, without it", slope("false"), 2, 20)
		within(t, "and with it", slope("true"), 0.95, 1.02)
	})
}
