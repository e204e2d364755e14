package sim_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

func ground(source *sim.Heightmap, pairs ...string) sim.Heightmap {
	snapshot, _, err := sim.Prepare(with(cycle, pairs...), source)
	return testbed.Must(snapshot, err).Heightmap()
}

// coarse averages a square map to 32².
func coarse(m sim.Heightmap) []float64 {
	means, block := make([]float64, 32*32), m.Width/32
	for i, value := range m.Values {
		means[i/m.Width/block*32+i%m.Width/block] += float64(value) / float64(block*block)
	}
	return means
}

func TestNoiseIsTheSameLandscapeAtAnySize(t *testing.T) {
	for seed := range 4 {
		pairs := []string{"terrain.seed", fmt.Sprint(seed), "terrain.edges", allEdges[seed], "terrain.height_max", "1000"}
		rough, fine := coarse(ground(nil, append(pairs, "terrain.size", "160")...)), coarse(ground(nil, append(pairs, "terrain.size", "640")...))
		for i := range fine {
			fine[i] -= rough[i]
		}
		within(t, "the difference as a share of the relief", testbed.RMS(fine)/1000, 0, 0.01)
	}
}

func TestNoiseFillsItsRangeAndObeysEachControl(t *testing.T) {
	base := []string{"terrain.size", "96", "terrain.height_min", "100", "terrain.height_max", "1100"}
	usual := ground(nil, base...).Values
	for _, p := range cycle.Sections()[1].Params {
		recipe, values := with(cycle, base...), []string{fmt.Sprint(p.Min), fmt.Sprint(p.Max)}
		switch p.Key {
		case "relief": // the heights are given
			continue
		case "valleys": // whose default is its least
			values = values[1:]
		case "shape":
			values = p.Choices[1:]
		case "shape_size":
			recipe = with(recipe, "noise.shape", "island")
		}
		for _, value := range values {
			snapshot, _, err := sim.Prepare(with(recipe, "noise."+p.Key, value), nil)
			low, high := testbed.Must(snapshot, err).Range()
			if !(low > 0 && high < 1200 && (high-low > 400 || value == "plain")) { // a plain leaves room above it
				t.Errorf("%s = %s gives %g to %g m", p.Key, value, low, high)
			}
			if testbed.RMS(testbed.Change(usual, snapshot.Heightmap().Values, 96, 0)) == 0 {
				t.Errorf("%s = %s changes nothing", p.Key, value)
			}
		}
	}
}

func TestScaleOfASource(t *testing.T) {
	ramp := shape(64, 32, func(x, _ float64) float64 { return 1000 * (x + 31.5) })
	ramp.FullScale, ramp.CellSize = 65535, 0
	m := ground(ramp, "terrain.cell", "30", "terrain.height_min", "-100", "terrain.height_max", "555.35")
	if m.CellSize != 30 || m.Values[0] != -100 || math.Abs(float64(m.Values[10])) > 1e-4 {
		t.Errorf("cells of %g m, with heights %g and %g", m.CellSize, m.Values[0], m.Values[10])
	}

	for _, c := range []struct {
		pairs         []string
		width, height int
		cell          float64
	}{
		{[]string{"terrain.size", "128"}, 128, 64, 15},
		{[]string{"terrain.size", "32", "terrain.aspect", "1", "terrain.fit", "crop"}, 32, 32, 30},
		{[]string{"terrain.size", "32", "terrain.aspect", "1", "terrain.fit", "pad"}, 32, 32, 60},
	} {
		if m := ground(ramp, append(c.pairs, "terrain.extent", "1920")...); m.Width != c.width || m.Height != c.height || m.CellSize != c.cell {
			t.Errorf("%v gives %dx%d cells of %g m", c.pairs, m.Width, m.Height, m.CellSize)
		}
	}
}

func TestShapesHaveTheirForms(t *testing.T) {
	// The mean heights of the middle and of the corners, as shares of the range. The island preset's sea is at 0.15.
	for name, want := range map[string][2][2]float64{"island": {{0.3, 1}, {0, 0.05}}, "plateau": {{0.7, 1}, {0, 0.1}}, "volcano": {{0.6, 1}, {0, 0.15}}, "basin": {{0, 0.2}, {0.3, 1}}} {
		for seed := range 4 {
			m := averaged(ground(nil, "terrain.size", "70", "terrain.height_max", "1", "noise.shape", name, "terrain.seed", fmt.Sprint(seed)).Values, 7)
			within(t, name+": its middle", m[24], want[0][0], want[0][1])
			within(t, name+": its corners", (m[0]+m[6]+m[42]+m[48])/4, want[1][0], want[1][1])
		}
	}
	cone := ground(nil, "terrain.size", "200", "terrain.aspect", "2", "noise.shape", "volcano", "noise.frequency", "16").Values
	within(t, "a volcano's height to the east over that to the south", float64(cone[50*200+115]+cone[50*200+85])/float64(cone[65*200+100]+cone[35*200+100]), 0.85, 1.15)
}

func TestAPlainLeavesRoomAboveIt(t *testing.T) {
	heights := ground(nil, "terrain.size", "96", "terrain.height_max", "1000", "noise.shape", "plain").Values
	within(t, "its lowest", float64(slices.Min(heights)), -2, 2)
	within(t, "its highest", float64(slices.Max(heights)), 38, 42)
}
