package sim_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// descend works out steepest descent and drainage area, in cells, from heights alone. Border cells have no slope.
func descend(values []float32, width int) (slopes, areas []float64) {
	slopes, areas = make([]float64, len(values)), make([]float64, len(values))
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return int(math.Copysign(1, float64(values[b]-values[a]))) })
	for _, i := range order {
		if x, y := i%width, i/width; x == 0 || y == 0 || x == width-1 || y == len(values)/width-1 {
			continue
		}
		areas[i]++
		receiver := -1
		for k := range 9 {
			dx, dy := k%3-1, k/3-1
			if slope := float64(values[i]-values[i+dy*width+dx]) / math.Hypot(float64(dx), float64(dy)); slope > slopes[i] {
				slopes[i], receiver = slope, i+dy*width+dx
			}
		}
		if receiver >= 0 {
			areas[receiver] += areas[i]
		}
	}
	return slopes, areas
}

// With deposition, rivers go on capturing each other now and then, so three plains are judged together.
func TestRiversReachTheSteadyProfile(t *testing.T) {
	t.Parallel()
	const side, cell, uplift, erodibility, plains = 97, 100, 1e-3, 2e-5, 3
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		for _, deposition := range []float64{0, 1} {
			line := fmt.Sprint("rivers routing=single years=15e6 uplift=", uplift, " erodibility=", erodibility, " deposition=", deposition)
			random := rand.New(rand.NewPCG(1, 2))
			var errors []float64
			var mean float64
			for range plains {
				after := erode(on(backend), with(stages(line), "terrain.edges", "fixed"), scaled(side, side, cell, func(_, _ float64) float64 { return random.Float64() })).after
				slopes, areas := descend(after, side)
				for i, area := range areas {
					if x, y := i%side, i/side; min(x, y) > 0 && max(x, y) < side-1 {
						want := uplift / erodibility / math.Sqrt(area*cell*cell) * (1 + deposition*(1-1/area))
						errors = append(errors, math.Abs(slopes[i]/cell/want-1))
					}
				}
				mean += total(after) / (side * side * plains)
			}
			slices.Sort(errors)
			within(t, fmt.Sprint("the median error of the slope at G = ", deposition), errors[len(errors)/2], 0, 0.001)
			if deposition == 0 {
				within(t, "the mean height", mean, 132*0.95, 132*1.05)
			}
		}
	})
}

// One row of a ramp drains alone, so a step of backward Euler can be solved by plain iteration.
func TestARiverStepIsBackwardEuler(t *testing.T) {
	const length, power, deposition = 30, 2e-5 * 50000, 1.0
	profile := func(i int) float64 { return float64(length-1-i) * (1 + float64(i)/40) }
	want := make([]float64, length)
	for range 20000 {
		var inflow float64
		for i := range length - 1 {
			area := float64(i + 1)
			pull := power * math.Sqrt(area)
			want[i] += 0.2 * ((profile(i)+pull*want[i+1]+deposition*inflow/area)/(1+pull) - want[i])
			inflow += profile(i) - want[i]
		}
	}
	ramp := shape(16, length, func(_, y float64) float64 { return profile(int(y+(length-1)/2.0)) - math.Floor((y+15.5)/length) })
	recipe := with(stages("rivers routing=single years=50000 step_years=50000 deposition=1"), "terrain.edges", "closed", "terrain.sea", "0")
	after := erode(on("cpu"), recipe, ramp).after
	var worst float64
	for i := range length - 1 {
		worst = max(worst, math.Abs(float64(after[i*16+8])-want[i]))
	}
	within(t, "the greatest error in metres", worst, 0, 1e-4)
}

func TestRoutingOnACone(t *testing.T) {
	ratio, _, eightfold := aroundTheCone(erode(on("cpu"), stages("rivers erodibility=0 years=1 step_years=1"), cone).last.Layer("flow"))
	within(t, "multiple: the 8-fold harmonic", eightfold, 0, 0.03)
	within(t, "multiple: flux over r/2", ratio, 0.75, 1.25) // a cell's width across the flow is more than its side
	_, _, eightfold = aroundTheCone(erode(on("cpu"), stages("rivers erodibility=0 years=1 step_years=1 routing=single"), cone).last.Layer("flow"))
	within(t, "single: the 8-fold harmonic", eightfold, 0.3, 1)
}

func TestHollowsAreRoutedThroughAndFillOnlyWithWhatReachesThem(t *testing.T) {
	const width, pit = 33, 40*33 + 16
	valley := scaled(width, 64, 10, func(x, y float64) float64 {
		return math.Abs(x)/2 - y/10 - 60*math.Exp(-(x*x+(y-85)*(y-85))/900)
	})
	run := func(settings string) outcome {
		return erode(on("cpu"), with(stages("rivers years=2000 "+settings), "terrain.edges", "fixed"), valley)
	}
	o := run("erodibility=0 routing=single")
	sameBits(t, "without erosion", o.after, erode(on("cpu"), with(stages("thermal rate=0"), "terrain.edges", "fixed"), valley).after)
	within(t, "the cells that drain to the valley's mouth", float64(o.last.Layer("flow")[62*width+16])/10, 31*62-300, 31*62)
	within(t, "the hollow's fill without deposition", float64(run("deposition=0").last.Layer("deposit")[pit]), 0, 0)

	o = run("deposition=0.01")
	wear, deposit := o.last.Layer("wear"), o.last.Layer("deposit")
	within(t, "the hollow's fill in metres", float64(deposit[pit]), 1, 58)
	within(t, "the fill over what was worn above it", total(deposit[36*width:45*width])/total(wear[:44*width]), 0.8, 1.05)
}

func TestRiversAndCreepRaiseAMountainBelt(t *testing.T) {
	const width, height, cell = 96, 48, 200
	recipe := testbed.Must(sim.ParseRecipe([]byte(`[[stage]]
		repeat = 30
		stage = [{process = "rivers", years = 100000, uplift = 0.002, erodibility = 1e-5}, {process = "hillslope", years = 100000, critical_slope = 0.7}]`)))
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		o := erode(on(backend), with(recipe, "terrain.edges", "fixed"), scaled(width, height, cell, func(_, _ float64) float64 { return 0.1 }))
		v := o.report.Volume
		within(t, "the highest peak in metres", float64(slices.Max(o.after)), 1000, 3500)
		within(t, "the uplift over 2 mm a year", v.Uplifted/(0.002*3e6*(width-2)*(height-2)*cell*cell), 1-1e-6, 1+1e-6)
		within(t, "the heights' gain less the ledger's", ((total(o.after)-total(o.before))*cell*cell-v.Uplifted-v.Resampled+v.Exported)/v.Eroded, -1e-8, 1e-8)
		within(t, "the border", float64(o.after[0]), float64(o.before[0]), float64(o.before[0]))
		slopes, areas := descend(o.after, width)
		slices.Sort(slopes)
		within(t, "the slope that a tenth of the land exceeds", slopes[len(slopes)*9/10]/cell, 0.4, 0.72)
		within(t, "the largest river, in cells", slices.Max(areas), 100, width*height/2)
	})
}

// On a ramp that drains row by row, a brief step lowers each cell by K·t·√A·(S - tan(min_angle)), with A capped.
func TestRiversHonourTheirGreatestCatchmentAndLeastAngle(t *testing.T) {
	const length, slope, power = 60, 0.5, 2e-5 * 50
	ramp := shape(16, length, func(_, y float64) float64 { return slope * (length/2 - 1 - y) })
	recipe := with(stages("rivers routing=single years=50 step_years=50 deposition=0 max_area=25 min_angle=10"), "terrain.edges", "closed", "terrain.sea", "0")
	wear := erode(on("cpu"), recipe, ramp).last.Layer("wear")
	for _, row := range []int{3, 15, 24, 50} {
		want := power * math.Sqrt(float64(min(row+1, 25))) * (slope - math.Tan(10*degree))
		within(t, fmt.Sprint("the wear in row ", row, " over the closed form's"), float64(wear[row*16+8])/want, 0.995, 1.005)
	}
	within(t, "the wear below the least angle", total(erode(on("cpu"), with(recipe, "rivers.min_angle", "27"), ramp).last.Layer("wear")), 0, 0)
}

func TestRiversWidenTheirValleysAndCutBeds(t *testing.T) {
	const width, row = 161, 150 * 161
	valley := shape(width, 200, func(x, y float64) float64 { return math.Abs(x)/2 - y/100 })
	wear := func(settings string, x int) float64 {
		return float64(erode(on("cpu"), stages("rivers years=1000 step_years=1000 deposition=0 "+settings), valley).last.Layer("wear")[row+width/2+x])
	}
	// A river of A cells lends its power as far as 2·widening·A^¼, which is 12 cells here.
	within(t, "a bank's wear over that without widening", wear("widening=0.5", 3)/wear("", 3), 3, 20)
	within(t, "the same far up the side", wear("widening=0.5", 40)/wear("", 40), 0.999, 1.001)
	within(t, "a plain's river without a bed", wear("min_angle=28", 0), 0, 0)
	within(t, "with one, over K·t·√A·bed_slope", wear("min_angle=28 bed_slope=0.01", 0)/(2e-5*1000*math.Sqrt(row)*0.01), 0.7, 1)
	within(t, "its bank", wear("min_angle=28 bed_slope=0.01", 3), 0, 1e-5)
}

// The suites for all processes leave these parts of the law out, or lock the ground, which the vector kernels do not take.
func TestEveryPartOfTheRiverLawGivesTheSameBitsInPlainGo(t *testing.T) {
	for i, settings := range []string{
		"routing=single area_exponent=0.4 max_area=300 deposition=0",
		"widening=0.6 area_exponent=0.6 min_angle=3 bed_slope=0.03",
		"widening=0.3 max_area=500 bed_slope=0.03 deposition=1.5 sinkhole=true",
	} {
		recipe := with(stages("thermal angle=10 iterations=4", "rivers years=20000 step_years=10000 uplift=0.002 "+settings),
			"terrain.size", "330", "terrain.aspect", "2", "terrain.edges", allEdges[i+1], "strata.contrast", fmt.Sprint(0.4*float64(i)))
		masks := allMasks[1:][:3*(1-i%2)]
		want := erodePlainly(1, recipe, nil, masks...)
		sameOutcome(t, settings, erodeMasked(sim.Options{Backend: "cpu", Threads: 16}, recipe, nil, masks...), want)
	}
}
