package sim_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// These tests look for marks that a method leaves, and no landscape has.

// tallCone is 800 m high, on cells of 10 m.
var tallCone = scaled(257, 257, 10, func(x, y float64) float64 { return max(800-math.Hypot(x, y)*2/3, 0) })

// sharpestPeak is the most that any cell stands above all its neighbours.
func sharpestPeak(heights []float32, width int) (most float64) {
	for i := width; i < len(heights)-width; i++ {
		if x := i % width; x == 0 || x == width-1 {
			continue
		}
		highest := max(slices.Max(heights[i-width-1:][:3]), heights[i-1], heights[i+1], slices.Max(heights[i+width-1:][:3]))
		most = max(most, float64(heights[i]-highest))
	}
	return most
}

func TestRainfallLeavesNoSpikes(t *testing.T) {
	t.Parallel()
	for _, line := range []string{"rainfall", "rainfall deposition=1"} {
		for _, edges := range allEdges {
			o := erode(on("cpu"), with(stages(line), "terrain.edges", edges), tallCone)
			within(t, line+", "+edges+": the sharpest peak in metres", sharpestPeak(o.after, o.width), 0, 5)
		}
	}
}

func TestSpikesCrumbleAlikeOnBothBackends(t *testing.T) {
	testbed.NeedGL(t)
	needles := shape(33, 33, func(x, y float64) float64 {
		if int(x+16)%4 == 0 && int(y+16)%4 == 0 {
			return 10 + x/8
		}
		return y / 8
	})
	for _, edges := range allEdges {
		for _, masks := range [][]sim.Mask{nil, allMasks} {
			recipe := with(stages("rainfall drops=20 evaporation=0.1"), "terrain.edges", edges, "terrain.sea", "-1.5")
			var outcomes []outcome
			for _, backend := range []string{"cpu", "gpu"} {
				e := testbed.Must(sim.NewEngine(on(backend)))
				outcomes = append(outcomes, erodeOn(e, recipe, needles, masks...))
				e.Close()
			}
			sameOutcome(t, edges, outcomes[1], outcomes[0])
			if masks == nil {
				within(t, edges+": the needle in the middle", float64(outcomes[0].after[16*33+16]), 1, 2)
			}
		}
	}
}

// Static shows as ground whose curvature flips from one cell to the next, all over the map.
func TestRainfallMakesNoStaticAtAnySilt(t *testing.T) {
	t.Parallel()
	grain := func(silt string) float64 {
		o := erode(on("cpu"), preset("rainfall", "terrain.size", "192", "rainfall.deposition", silt), nil)
		var bends []float64
		for i := o.width; i < len(o.after)-o.width; i++ {
			bends = append(bends, math.Abs(float64(o.after[i-o.width]-2*o.after[i]+o.after[i+o.width])))
		}
		return testbed.Mean(bends)
	}
	usual := grain("0.3")
	for _, silt := range []string{"0.6", "1"} {
		within(t, "the grain at "+silt+", over the usual", grain(silt)/usual, 0.5, 1.25)
	}
}

// A cone has no direction, so cells at one distance from its top must wear alike.
func TestRiversCutNoGroovesInACone(t *testing.T) {
	t.Parallel()
	for _, line := range []string{"rivers", "rivers area_exponent=0.3", "rivers area_exponent=0.6", "rivers deposition=0"} {
		o := erode(on("cpu"), stages(line), tallCone)
		rings := map[int][]float64{}
		for i, height := range o.after {
			if r := math.Hypot(float64(i%257-128), float64(i/257-128)); r > 20 && r < 100 {
				rings[int(r)] = append(rings[int(r)], float64(o.before[i]-height))
			}
		}
		var deepest, mean float64
		for _, wear := range rings {
			deepest = max(deepest, slices.Max(wear)-testbed.Mean(wear))
			mean += testbed.Mean(wear) / float64(len(rings))
		}
		within(t, line+": the mean wear in metres", mean, 3, 60)
		within(t, line+": the deepest groove, over that", deepest/mean, 0, 0.03)
	}
}

// A straight cliff at 20° to the grid has a straight contour, unless it is a staircase.
func TestACliffOfHardRockIsNoStaircase(t *testing.T) {
	t.Parallel()
	const size = 128
	sin, cos := math.Sincos(20 * math.Pi / 180)
	step := shape(size, size, func(x, y float64) float64 { return 6 * math.Max(math.Copysign(1, y*cos-x*sin), 0) })
	recipe := with(nearby, "rivers.years", "1", "thermal.rate", "0", "strata.contrast", "1", "scales.roughness", "0", "scales.meander", "0", "scales.source_detail", "1")
	ground := erode(on("cpu"), recipe, step).after
	var offsets, slopes []float64
	for x := size / 4; x < 3*size/4; x++ {
		y := 0
		for ground[(y+1)*size+x] < 3 {
			y++
		}
		low, high := float64(ground[y*size+x]), float64(ground[(y+1)*size+x])
		offsets = append(offsets, float64(y)+(3-low)/(high-low)-(float64(x)-63.5)*sin/cos-63.5)
		slopes = append(slopes, high-low)
	}
	within(t, "how far the contour strays, in cells", testbed.RMS(offsets), 0, 0.15) // a staircase has 1/√12
	within(t, "the cliff's slope", testbed.Mean(slopes), 2.5, 6)
}
