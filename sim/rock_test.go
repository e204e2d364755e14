package sim_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

func tangent(degrees float64) float64 { return math.Tan(degrees * math.Pi / 180) }

// anglesOf is the steepness of each cell of a square map, in degrees, but for a border.
func anglesOf(heights []float32, side, border int) (angles []float64) {
	for y := border; y < side-border; y++ {
		for at := y*side + border; at < (y+1)*side-border; at++ {
			slope := math.Hypot(float64(heights[at+1]-heights[at-1]), float64(heights[at+side]-heights[at-side])) / 2
			angles = append(angles, math.Atan(slope)*180/math.Pi)
		}
	}
	return angles
}

// face is a plane of 45° that goes down towards a bearing.
func face(side int, bearing float64) *sim.Heightmap {
	east, north := math.Sincos(bearing * math.Pi / 180)
	return shape(side, side, func(x, y float64) float64 { return 1000 - east*x + north*y })
}

// Without chance, all the blocks along the face fall or stay together, so only one set of joints shows.
// The rest is the edges between the planes.
func TestRockBreaksAPlaneAlongItsJointsAndItsBeddingInAnyDirection(t *testing.T) {
	t.Parallel()
	const side, jointDip, bedDip = 300, 65, 10
	for _, bearing := range []float64{180, 203, 225, 301} {
		recipe := stages(fmt.Sprintf("rock size=40 depth=0.01 length=1 crossing=90 reach=0 joint_dip=%d bed_dip=%d joint_bearing=%g bed_bearing=%[3]g",
			jointDip, bedDip, bearing))
		var onJoints, onBeds float64
		angles := anglesOf(erode(on("cpu"), recipe, face(side, bearing)).after, side, 70)
		for _, angle := range angles {
			if math.Abs(angle-jointDip) < 5 {
				onJoints += 1 / float64(len(angles))
			} else if math.Abs(angle-bedDip) < 5 {
				onBeds += 1 / float64(len(angles))
			}
		}
		within(t, fmt.Sprint("the share within 5° of the joints, facing ", bearing), onJoints, 0.2, 1)
		within(t, fmt.Sprint("the share within 5° of the bedding, facing ", bearing), onBeds, 0.2, 1)
		within(t, fmt.Sprint("the share near either, facing ", bearing), onJoints+onBeds, 0.55, 1)
	}
}

func TestRockLosesTheSameBlocksAtEverySize(t *testing.T) {
	t.Parallel()
	const side = 128
	cuts := func(fineness int, seed string) []float64 {
		peak := shape(side*fineness, side*fineness, func(x, y float64) float64 { return 500 - 1.2*math.Hypot(x, y)/float64(fineness) })
		peak.CellSize = 1 / float64(fineness)
		change := erode(on("cpu"), with(stages("rock size=18 depth=0.6 reach=0"), "terrain.seed", seed), peak).change(0)
		means := make([]float64, side*side)
		for at, gain := range change {
			means[at/peak.Width/fineness*side+at%peak.Width/fineness] += gain
		}
		return means
	}
	coarse := cuts(1, "1")
	same := testbed.Correlation(coarse, cuts(3, "1"))
	within(t, "the likeness of the cuts on cells of a third the size", same, 0.9, 1)
	within(t, "and with another seed", testbed.Correlation(coarse, cuts(3, "2")), -1, same-0.05)
}

func TestRockLeavesGentleGroundAndSoilAlone(t *testing.T) {
	gentle := erode(on("cpu"), stages("rock angle=46"), face(64, 130))
	sameBits(t, "a slope under the least angle", gentle.after, gentle.before)

	// Talus buries the foot of a cliff at 45°, which is steep enough to break.
	cliff := shape(96, 96, func(_, y float64) float64 { return min(max(-100*y, 0), 60) })
	const talus = "thermal angle=45 iterations=4000 rate=1"
	buried, broken := erode(on("cpu"), stages(talus), cliff), erode(on("cpu"), stages(talus, "rock size=12 angle=30 reach=0"), cliff)
	var covered, cut int
	for at, depth := range buried.last.Layer("sediment") {
		if broken.after[at] < buried.after[at] {
			cut++
		}
		if depth > 6 {
			covered++
			if broken.after[at] < buried.after[at] {
				t.Fatalf("cell %d lay under %g m of soil, and was cut", at, depth)
			}
		}
	}
	if covered < 1000 || cut < 1000 {
		t.Errorf("only %d cells were covered, and %d cut", covered, cut)
	}
}

func TestWhatFallsBecomesDebrisUntilItIsWornAway(t *testing.T) {
	peak := shape(96, 96, func(x, y float64) float64 { return max(40-1.5*math.Hypot(x, y), 0) })
	o := erode(on("cpu"), with(stages("rock size=10"), "terrain.edges", "closed"), peak)
	debris := o.last.Layer("debris")
	within(t, "the debris over the sediment", total(debris)/total(o.last.Layer("sediment")), 0.999, 1)
	within(t, "the debris over what was deposited", total(debris)/o.report.Volume.Deposited, 1, 3)

	worn := erode(on("cpu"), stages("rock size=10", "thermal angle=10 iterations=300"), peak).last
	for at, depth := range worn.Layer("debris") {
		if sediment := worn.Layer("sediment")[at]; depth > sediment {
			t.Fatalf("cell %d has %g m of debris in %g m of sediment", at, depth, sediment)
		}
	}
}

// A funnel of 45° ends in a wall above a plain, on which half a cone grows.
func TestAChuteBuildsARoundConeAtTheRestAngle(t *testing.T) {
	t.Parallel()
	const width, height, wall = 101, 140, 90
	chute := shape(width, height, func(x, y float64) float64 {
		if back := wall - (y + (height-1)/2.0); back > 0 {
			return 30 + math.Hypot(x, back-1)
		}
		return 0
	})
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		for _, rest := range []float64{17, 33} {
			recipe := with(stages(fmt.Sprint("debris angle=40 scour=0 shedding=0.003 passes=1500 rest_angle=", rest)), "terrain.edges", "closed")
			o := erodeAtLength(t, backend, recipe, chute)
			at := func(bearing, distance float64) float64 {
				x, y := width/2+distance*math.Sin(bearing), wall+distance*math.Cos(bearing)
				cell, u, v := int(y)*width+int(x), x-math.Floor(x), y-math.Floor(y)
				row := func(cell int) float64 { return (1-u)*float64(o.after[cell]) + u*float64(o.after[cell+1]) }
				return (1-v)*row(cell) + v*row(cell+width)
			}
			apex := at(0, 0)
			radius := apex / tangent(rest)
			within(t, "the cone's radius", radius, 12, 45)
			var radii []float64
			for bearing := -1.2; bearing <= 1.2; bearing += 0.1 {
				slope := (at(bearing, 0.3*radius) - at(bearing, 0.8*radius)) / (0.5 * radius)
				if angle := math.Atan(slope) * 180 / math.Pi; math.Abs(angle-rest) > 2 {
					t.Errorf("towards %.1f, the cone has %.1f°, not %g°", bearing, angle, rest)
				}
				radii = append(radii, 0.8*radius+at(bearing, 0.8*radius)/slope)
			}
			within(t, "its longest radius over its shortest", slices.Max(radii)/slices.Min(radii), 1, 1.05)
			if v := o.report.Volume; v.Eroded != v.Deposited || v.Exported != 0 || v.InTransit != 0 {
				t.Errorf("the ledger is %+v", v)
			}
		}
	})
}

func TestAReachWashesOffWhatIsStillOnItsWay(t *testing.T) {
	cliff := shape(32, 200, func(_, y float64) float64 { return max(-y, -80) + 80 })
	washed := func(reach int) float64 {
		v := erode(on("cpu"), with(stages(fmt.Sprint("debris passes=5 scour=0 reach=", reach)), "terrain.edges", "closed"), cliff).report.Volume
		return v.Exported / v.Eroded
	}
	// Load runs a cell in each pass, so that of the lowest 90 of the slope's 180 cells gets to the plain.
	within(t, "the share washed off at a reach of 88", washed(88), 0.47, 0.55)
	within(t, "and of 300", washed(300), 0, 0)
}
