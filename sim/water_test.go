package sim_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

func depths(e *sim.Engine) []float32 { return testbed.Must(e.Snapshot()).Layer("water") }

func TestALakeAtRestStaysAtRest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	rough := shape(40, 33, func(x, y float64) float64 {
		if math.Abs(x) > 18 || math.Abs(y) > 15 {
			return 3004
		}
		return 3000 + 5*random.Float64() // with islands
	})
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		for _, roughness := range []string{"0", "0.03"} {
			o := erode(on(backend), with(stages("water lakes=true rain=0 seconds=60 roughness="+roughness), "terrain.edges", "fixed"), rough)
			var moved float64
			for i, depth := range o.last.Layer("water") {
				if bed := o.before[i]; bed < 3004 && depth < 3004-bed+0.01 { // and no pond on an island
					moved = max(moved, math.Abs(float64(depth-(3004-bed))), math.Abs(float64(o.after[i]-bed)))
				}
			}
			within(t, "the greatest move in metres", moved, 0, 1e-5)
			within(t, "the deepest water", float64(slices.Max(o.last.Layer("water"))), 3.9, 5)
		}
	})
}

func TestRainRunsOffAPlaneAsManningSays(t *testing.T) {
	const width, length, slope, roughness, rain = 16, 100, 0.05, 0.03, 0.1 / 3600
	plane := shape(width, length+1, func(_, y float64) float64 { return slope*(length/2-y) - math.Floor((y+length/2)/length) }) // and a row of sea
	recipe := with(stages("water rain=100 roughness=0.03 capacity=0 seconds=1000"), "terrain.edges", "closed", "terrain.sea", "0")
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		e := started(on(backend), recipe, plane)
		defer e.Close()
		check(e.Advance(forever, 0.89))
		earlier, since := total(depths(e)), e.Progress()
		check(e.Advance(forever, 0.9))
		water := depths(e)
		stored := (total(water) - earlier) / (1000 * (e.Progress() - since))
		within(t, "outflow over rain", 1-stored/(rain*width*length), 0.999, 1.001)
		var worst float64
		for y := 9; y < length-1; y++ { // the last cell is drawn down by the fall into the sea
			x := float64(y + 1) // to the face that the cell's water leaves by
			worst = max(worst, math.Abs(float64(water[y*width+width/2])/math.Pow(roughness*rain*x/math.Sqrt(slope), 0.6)-1))
		}
		within(t, "the greatest error of the depth", worst, 0, 0.02)
	})
}

func TestWaterIsKeptAndDries(t *testing.T) {
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		for _, edges := range allEdges[2:] {
			mean := func(lines ...string) float64 {
				return total(erode(on(backend), with(stages(lines...), "terrain.edges", edges, "terrain.size", "32"), nil).last.Layer("water")) / (32 * 32)
			}
			const storm = "water rain=360 seconds=1000"
			within(t, "the mean depth after 100 mm of rain", mean(storm), 0.1*(1-1e-5), 0.1*(1+1e-5))
			within(t, "after two such storms", mean(storm, storm), 0.2*(1-1e-5), 0.2*(1+1e-5))
			within(t, "with half of it evaporating", mean(storm+" evaporation=180"), 0.05*(1-1e-5), 0.05*(1+1e-5))
			within(t, "after a drought", mean(storm, "water rain=0 evaporation=10000 seconds=5000"), 0, 0)
			within(t, "from five springs", mean("water rain=0 springs=5 spring_flow=200 seconds=1000"), 0.01*(1-1e-5), 0.01*(1+1e-5))
		}
	})
}

func TestALakeFillsAndSpills(t *testing.T) {
	t.Parallel()
	// A bowl in a valley that falls to the south. Its lip is at y = 4, and 2 m high.
	const width, centre, below = 25, 16*25 + 12, 36*25 + 12
	basin := shape(width, 41, func(x, y float64) float64 { return x*x/20 + min(math.Abs(y+4)/4, 2-(y-4)/10) })
	recipe := with(stages("water rain=0 capacity=0 springs=1 spring_flow=0.2 spring_south=0.3 seconds=1500"), "terrain.edges", "fixed")
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		e := started(on(backend), recipe, basin)
		defer e.Close()
		check(e.Advance(forever, 0.2))
		within(t, "the lake's depth as it fills", float64(depths(e)[centre]), 1, 1.9)
		within(t, "the river below it then", float64(depths(e)[below]), 0, 0)
		check(e.Advance(forever, 1))
		within(t, "the lake's depth when full", float64(depths(e)[centre]), 2, 2.3)
		within(t, "the river below it then", float64(depths(e)[below]), 0.03, 0.3)
	})
}

func TestWaterWearsSlopesAndSiltsFlats(t *testing.T) {
	hill := scaled(65, 65, 10, func(x, y float64) float64 { return max(0, 100-math.Hypot(x, y)/2) })
	o := erode(on("cpu"), with(stages("water capacity=50 seconds=1800 erosion=0.01 deposition=0.02 cutting_depth=0.03"), "terrain.edges", "closed"), hill)
	for angle := 0.0; angle < 90; angle += 22.5 {
		at := func(layer string, r float64) float64 {
			return sampleAt(o.last.Layer(layer), 65, r*math.Cos(angle*degree), r*math.Sin(angle*degree))
		}
		within(t, "wear on the slope over that to the east", at("wear", 10)/sampleAt(o.last.Layer("wear"), 65, 10, 0), 0.7, 1.3)
		within(t, "deposit at its foot in metres", at("deposit", 21), 0.1, 20)
	}
}

// The turns of a fine level are too short for the load to settle at its own pace.
func TestATorrentLeavesNoWallOfWaterAtALake(t *testing.T) {
	t.Parallel()
	const side, cell = 64, 8
	// A steep valley runs south into a basin whose brim is at 0 m.
	valley := scaled(side, side, cell, func(x, y float64) float64 {
		return x*x/80 + max(-y/2, -60*math.Sin(min(y/200, 1)*math.Pi))
	})
	recipe := stages("water seconds=200 capacity=50 cutting_depth=1 lakes=true springs=1 spring_flow=600 spring_south=0.05")
	o := erode(on("cpu"), with(recipe, "terrain.edges", "fixed"), valley)
	water := o.last.Layer("water")
	var wall float32
	for y := side / 2; y < 3*side/4; y++ {
		for x := 1; x < side-1; x++ {
			at := y*side + x
			for _, other := range []int{at - 1, at + 1, at - side, at + side} {
				wall = max(wall, min(water[at], o.after[at]+water[at]-o.after[other]-water[other]))
			}
		}
	}
	within(t, "the tallest wall of water, in metres", float64(wall), 0, 3)
}

// A deep lake shortens the time step, which must not let a river elsewhere run faster.
func TestADeepLakeDoesNotChangeATorrentElsewhere(t *testing.T) {
	t.Parallel()
	const width, length, cell = 48, 96, 8
	riverBeside := func(lakeDepth float64) []float64 {
		ground := scaled(width, length, cell, func(x, y float64) float64 {
			if math.Hypot(x-140, y) < 20 {
				return 100 - lakeDepth
			}
			return min(math.Abs(x)/2-y/4, 100)
		})
		recipe := stages("water seconds=400 rain=0 capacity=0 lakes=true springs=1 spring_flow=100 spring_south=0.05")
		water := erode(on("cpu"), with(recipe, "terrain.edges", "fixed"), ground).last.Layer("water")
		var depths []float64
		for y := length / 3; y < length-8; y++ {
			depths = append(depths, float64(water[y*width+width/2]))
		}
		return depths
	}
	alone, beside := riverBeside(0), riverBeside(400)
	within(t, "its mean depth over that without the lake", testbed.Mean(beside)/testbed.Mean(alone), 0.98, 1.02)
}
