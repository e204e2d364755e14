package sim_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// Along a ramp's sides, top and foot, the last cells must change as those further in do.
func TestOpenEdgesLeaveNoRimOrTrench(t *testing.T) {
	t.Parallel()
	const side = 96
	// Rills and basins fall by chance, and only the mean of many runs shows a bias.
	storms := map[string]int{"rainfall": 400, "droplets": 300, "glacier": 8}
	for _, p := range sim.Processes() {
		// These are meant to change a ramp unevenly. TestFiltersTreatAnOpenEdgeAsTheyDoTheInterior has their case.
		if slices.Contains([]string{"terrace", "warp", "curve", "clamp"}, p.Name) {
			continue
		}
		for facing, fall := range map[string][2]float64{"south": {0, 0.4}, "north-west": {-0.24, -0.32}} {
			ramp, change := shape(side, side, func(x, y float64) float64 { return -fall[0]*x - fall[1]*y }), make([]float64, side*side)
			line, count := p.Name+quick[p.Name], max(storms[p.Name], 1)
			if p.Name == "thermal" {
				line += " angle=10" // or nothing would move
			}
			for seed := range count {
				for i, gain := range erode(on("cpu"), with(stages(line), "terrain.seed", fmt.Sprint(seed)), ramp).change(0) {
					change[i] += gain / float64(count)
				}
			}
			// A ramp is at rest under talus and creep, and then a millimetre is the measure.
			typical := max(testbed.RMS(change), 0.001)
			mean := func(first, step int) (sum float64) {
				for i := range side {
					sum += change[first+i*step] / side
				}
				return sum
			}
			for name, lines := range map[string][3]int{
				"west": {0, 1, side}, "east": {side - 1, -1, side}, "north": {0, side, 1}, "south": {side * (side - 1), -side, 1},
			} {
				var profile [16]float64
				for i := range profile {
					profile[i] = mean(lines[0]+i*lines[1], lines[2]) / typical
				}
				what := fmt.Sprintf("%s facing %s, at the %s edge, over the typical change", p.Name, facing, name)
				groove, lip := unevenness(profile[:])
				within(t, what+": the deepest groove or ridge", groove, 0, 0.1)
				within(t, what+": the lip", lip, 0, 0.1)
				// Droplets change a plane only within a lifetime of its top, and so round that into a shoulder.
				if p.Name != "droplets" {
					within(t, what+": the bend", profile[0]-2*profile[3]+profile[6], -0.1, 0.1)
				}
			}
		}
	}
}

// unevenness is how far any point of a profile stands above or below points on both its sides,
// and how much more the first step is than any that follows.
func unevenness(profile []float64) (groove, lip float64) {
	var step float64
	for i := 1; i < len(profile)-1; i++ {
		before, here, after := profile[:i], profile[i], profile[i+1:]
		groove = max(groove, min(slices.Max(before), slices.Max(after))-here, here-max(slices.Min(before), slices.Min(after)))
		step = max(step, math.Abs(after[0]-here))
	}
	return groove, max(math.Abs(profile[1]-profile[0])-step, 0)
}

func TestOutletsCutNoLowerThanTheLowestGround(t *testing.T) {
	// The south side falls away so steeply that, carried on, it would pass far below the map.
	bluff := shape(48, 48, func(x, y float64) float64 { return min(20+math.Sin(x/3), 4*(23.5-y)+math.Abs(x)/4) })
	o := erode(on("cpu"), with(cycle, "rainfall.drops", "3000"), bluff)
	within(t, "the new lowest point over the old", float64(slices.Min(o.after)-slices.Min(o.before)), -0.01, 20)
}
