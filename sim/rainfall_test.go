package sim_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/internal/importing"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

func load(t testing.TB, name string) *sim.Heightmap {
	m, err := heightmap.Open(testbed.Data(t, name), importing.Decoding{})
	check(err)
	return &sim.Heightmap{Width: m.Width, Height: m.Height, Values: m.Values, FullScale: m.FullScale}
}

// classic is the original program's own run. Its input spans ±0.833, which the scale makes up for.
var classic = stages("rainfall drops=2000000 scale=83.3")

func TestRainfallMatchesTheOriginalProgram(t *testing.T) {
	t.Parallel()
	input, want := load(t, "rainfall/input.r32"), load(t, "rainfall/after-2m-drops.r32")
	input.FullScale = 0 // the original's heights are no shades
	reference := testbed.Change(input.Values, want.Values, input.Width, 16)
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		change := erodeAtLength(t, backend, classic, input).change(16)
		within(t, "correlation", testbed.Correlation(change, reference), 0.90, 1)
		within(t, "RMS ratio", testbed.RMS(change)/testbed.RMS(reference), 0.75, 1.33)
	})
}

// rainByTheBook follows the equations one drop at a time, in float64, on a square map that wraps.
func rainByTheBook(start []float32, side, drops int) []float32 {
	const scale, density, friction, deposition = 100, 1, 0.1, 0.3
	low, half := float64(slices.Min(start)), float64(slices.Max(start)-slices.Min(start))/2
	h := make([]float64, len(start))
	for i, value := range start {
		h[i] = (float64(value) - low) / half
	}
	at := func(x, y float64) *float64 { return &h[int(math.Floor(y))&(side-1)*side+int(math.Floor(x))&(side-1)] }
	random := rand.New(rand.NewPCG(1, 2))
	for range drops {
		x, y := random.Float64()*float64(side), random.Float64()*float64(side)
		var vx, vy, load float64
		for step := range side {
			var gx, gy float64
			for d, weight := range []float64{1, 2, 1} {
				gx += weight / 8 * (*at(x+1, y+float64(d-1)) - *at(x-1, y+float64(d-1)))
				gy += weight / 8 * (*at(x+float64(d-1), y+1) - *at(x+float64(d-1), y-1))
			}
			nx, ny, volume, here := -0.3*scale*gx, -0.3*scale*gy, 1-float64(step)/float64(side), at(x, y)
			push := 1 / math.Sqrt(nx*nx+ny*ny+1.166*1.166) / (volume * density)
			vx, vy = vx+nx*push, vy+ny*push
			x, y, vx, vy = x+vx, y+vy, vx*(1-friction), vy*(1-friction)
			taken := volume * deposition * (max(0, volume*math.Hypot(vx, vy)*(*here-*at(x, y))) - load)
			*here, load = *here-taken, load+taken
		}
		*at(x, y) += load
	}
	after := make([]float32, len(h))
	for i, value := range h {
		after[i] = float32(low + value*half)
	}
	return after
}

func TestRainfallFollowsItsEquations(t *testing.T) {
	t.Parallel()
	recipe := with(stages("rainfall drops=40000"), "terrain.size", "256", "terrain.edges", "wrap")
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		o := erode(on(backend), recipe, nil)
		reference := testbed.Change(o.before, rainByTheBook(o.before, 256, 40000), 256, 0)
		within(t, "correlation", testbed.Correlation(o.change(0), reference), 0.90, 1)
		within(t, "RMS ratio", testbed.RMS(o.change(0))/testbed.RMS(reference), 0.75, 1.33)
	})
}

// Landforms are compared, and not cells: single rills fall by chance.
func TestEachRainfallControlShowsMoreThanChance(t *testing.T) {
	recipe := with(stages("rainfall"), "terrain.size", "256")
	ground, _, err := sim.Prepare(recipe, nil)
	source := new(testbed.Must(ground, err).Heightmap())
	usual := erode(on("cpu"), recipe, source).after
	gap := func(pairs ...string) float64 {
		other := coarse(sim.Heightmap{Width: 256, Values: erode(on("cpu"), with(recipe, pairs...), source).after})
		for i, height := range coarse(sim.Heightmap{Width: 256, Values: usual}) {
			other[i] -= height
		}
		return testbed.RMS(other)
	}
	chance := gap("terrain.seed", "99")
	for key, value := range map[string]string{"deposition": "0.1", "scale": "30", "density": "3", "friction": "0.3", "evaporation": "0.1"} {
		within(t, key+" over other rain", gap("rainfall."+key, value)/chance, 2, math.Inf(1))
	}
}

// A cone's erosion must not know the grid's axes or diagonals, or which side of the map is longer.
func TestRainfallFavoursNoDirection(t *testing.T) {
	const width, height = 192, 128
	cone := shape(width, height, func(x, y float64) float64 { return max(0, 60-math.Hypot(x, y)) })
	change := erode(on("cpu"), stages("rainfall drops=50000 scale=30"), cone).change(0)
	for harmonic := 1.0; harmonic <= 4; harmonic++ {
		var sin, cos, total float64
		for i, fall := range change {
			if x, y := float64(i%width)-(width-1)/2.0, float64(i/width)-(height-1)/2.0; math.Hypot(x, y) < 40 {
				s, c := math.Sincos(harmonic * math.Atan2(y, x))
				sin, cos, total = sin+fall*s, cos+fall*c, total+math.Abs(fall)
			}
		}
		within(t, "a harmonic around the cone", math.Hypot(sin, cos)/total, 0, 0.05)
	}
}

// The map is large enough for 16 bands, and in the first case the bowl gathers more drops on a cell than are counted.
func TestRainfallGivesTheSameBitsInAnyNumberOfBands(t *testing.T) {
	bowl := shape(640, 420, func(x, y float64) float64 { return (x*x + y*y) / 400 })
	lock := painted("lock", 64, 42, func(x, y float64) float64 { return whiteIf(math.Abs(y-x/3-0.2) < 0.05) })
	recipe := stages("rainfall drops=4000 evaporation=0.01 scale=1000 friction=0.3 density=0.3")
	for _, c := range []struct {
		name   string
		recipe *sim.Recipe
		masks  []sim.Mask
	}{
		{"jammed", with(recipe, "terrain.edges", "wrap", "rainfall.drops", "12000", "rainfall.friction", "0.6", "rainfall.deposition", "0.01"), nil},
		{"strata alone", with(recipe, "terrain.edges", "closed", "strata.contrast", "0.6"), nil},
		{"hardness alone", recipe, []sim.Mask{painted("hardness", 20, 9, func(x, y float64) float64 { return x + y })}},
		{"a lock alone", recipe, []sim.Mask{lock}},
	} {
		want := erodePlainly(2, c.recipe, bowl, c.masks...)
		for _, threads := range []int{1, 16} {
			sameOutcome(t, fmt.Sprint(c.name, " on ", threads), erodeMasked(sim.Options{Backend: "cpu", Threads: threads}, c.recipe, bowl, c.masks...), want)
		}
	}
}
