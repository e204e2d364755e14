package sim_test

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
	"github.com/gully/gully/sim/internal/layout"
)

// lakelandSide is in metres.
const lakelandSide = 4000

func withWaterway(r *sim.Recipe, kind, name, points string, pairs ...string) *sim.Recipe {
	r, _, err := r.AddObject(kind, name, []sim.Point{{}, {East: 9}, {South: 9}}, pairs...)
	check(err)
	return with(r, name+".points", points)
}

// lakeland has a lake, a river from it across the grain of the land to the edge, and a tributary.
func lakeland(r *sim.Recipe, size int) *sim.Recipe {
	r = with(r, "terrain.size", strconv.Itoa(size), "terrain.extent", strconv.Itoa(lakelandSide))
	r = withWaterway(r, "lake", "tarn", "[[3000, 2900], [3300, 2700], [3600, 2950], [3450, 3250], [3150, 3200]]")
	r = withWaterway(r, "river", "outflow", "[[3030, 2900], [2500, 2600], [2000, 2200], [1900, 1300], [2600, 700], [3300, -50]]",
		"meander", "0")
	return withWaterway(r, "river", "brook", "[[400, 3400], [1000, 2800], [2000, 2200]]", "width", "5", "meander", "0")
}

// waterMap reads a square snapshot of that side in metres.
type waterMap struct {
	layout.Grid
	heights, water, flow []float32
}

func waterMapOf(s *sim.Snapshot) waterMap {
	m := s.Heightmap()
	g := layout.Grid{Width: m.Width, Height: m.Height, Size: layout.Point{East: lakelandSide, South: lakelandSide}}
	return waterMap{g, m.Values, s.Layer("water"), s.Layer("flow")}
}

func pathOf(r *sim.Recipe, name string) *layout.Path {
	var points []layout.Point
	for _, p := range r.Path(name) {
		points = append(points, layout.Point{East: p.East, South: p.South})
	}
	return layout.NewPath(points)
}

func (m waterMap) cellAt(at layout.Point) int {
	return int(at.South/m.Step().South)*m.Width + int(at.East/m.Step().East)
}

// along returns the bed and the surface every metre along a line, as far as that is on the map.
func (m waterMap) along(line *layout.Path) (beds, surfaces []float64) {
	for metres := 0.0; metres < line.Length(); metres++ {
		if at := line.At(line.SpotAt(metres)); at.South > 0 {
			bed := m.Sample(m.heights, at)
			beds, surfaces = append(beds, bed), append(surfaces, bed+m.Sample(m.water, at))
		}
	}
	return beds, surfaces
}

func greatestRise(heights []float64) (rise float64) {
	lowest := math.Inf(1)
	for _, height := range heights {
		lowest = min(lowest, height)
		rise = max(rise, height-lowest)
	}
	return rise
}

// lakeErrors returns how far the surface within an outline is from a level, and how far dry ground that is near it lies
// below that.
func (m waterMap) lakeErrors(shore *layout.Path, level, near float64) (off, below float64) {
	for cell, height := range m.heights {
		switch depth := shore.Depth(m.Centre(cell%m.Width, cell/m.Width), near); {
		case depth > 0:
			off = max(off, math.Abs(float64(height+m.water[cell])-level))
		case depth > -near && m.water[cell] == 0:
			below = max(below, level-float64(height))
		}
	}
	return off, below
}

func TestWaterwaysAreExactAndAgreeInAPreviewAndItsBuild(t *testing.T) {
	t.Parallel()
	sizes := []int{512, 740}
	if thorough {
		sizes[1] = 2017
	}
	var levels []float64
	var profiles [][]float64
	for _, size := range sizes {
		r := lakeland(sim.DefaultRecipe(), size)
		e := started(on("cpu"), r, nil)
		defer e.Close()
		check(e.Advance(forever, 1))
		m, level := waterMapOf(testbed.Must(e.Snapshot("flow"))), e.Values()["tarn.height"]
		off, below := m.lakeErrors(pathOf(r, "tarn"), level, 1.5*m.Step().East)
		within(t, "the lake's error", off, 0, 0.001)
		within(t, "the shore below the lake", below, 0, 0.001)
		for _, name := range []string{"brook", "outflow"} {
			beds, surfaces := m.along(pathOf(r, name))
			within(t, name+": the bed's rise", greatestRise(beds), 0, 0.001)
			within(t, name+": the surface's rise", greatestRise(surfaces), 0, 0.001)
			profiles = append(profiles, surfaces)
		}
		within(t, "the outlet against the lake", profiles[len(profiles)-1][0]-level, -0.001, 0.001)
		levels = append(levels, level)

		// The river drains much of the map, and nothing that is a tenth as large runs beside it.
		line := pathOf(r, "outflow")
		drained := float64(m.flow[m.cellAt(line.At(line.SpotAt(line.Length()-300)))])
		within(t, "the share of the map that the river drains", drained*m.Step().East/lakelandSide/lakelandSide, 0.3, 1)
		for cell, flow := range m.flow {
			if at := m.Centre(cell%m.Width, cell/m.Width); float64(flow) > drained/3 && m.water[cell] == 0 {
				if _, distance := line.Nearest(at, 400); distance < 400 {
					t.Fatalf("at %d cells a second river runs %.0f m from the placed one, at %v", size, distance, at)
				}
			}
		}
	}
	within(t, "the build's lake against the preview's", levels[1]-levels[0], 0, 0)
	for k := range 2 {
		var gap float64
		for i, height := range profiles[k] {
			gap = max(gap, math.Abs(profiles[k+2][i]-height))
		}
		within(t, "the build's river against the preview's", gap, 0, 0.5)
	}
}

func TestWaterwaysGiveTheSameBitsEverywhereAndKeepTheLedger(t *testing.T) {
	t.Parallel()
	r := with(lakeland(sim.DefaultRecipe(), 96), "terrain.sea", "60", "valleys.repeat", "4")
	want := erode(sim.Options{Backend: "cpu", Threads: 1}, r, nil)
	sameOutcome(t, "on three threads", erode(sim.Options{Backend: "cpu", Threads: 3}, r, nil), want)
	sameOutcome(t, "on the GPU", erode(on("gpu"), r, nil), want)

	e := started(on("cpu"), r, nil)
	defer e.Close()
	check(e.Advance(forever, 0.4))
	midway := testbed.Must(e.Checkpoint())
	check(e.Advance(forever, 1))
	check(e.Restore(forever, midway))
	check(e.Advance(forever, 1))
	sameOutcome(t, "after Restore", outcome{}.again(e), want)

	uneroded, _, err := sim.Prepare(r, nil)
	check(err)
	const area = lakelandSide * lakelandSide / (96.0 * 96)
	v, gained := want.report.Volume, (total(want.after)-total(uneroded.Heightmap().Values))*area
	within(t, "what the ledger misses", math.Abs(gained+v.Exported-v.Uplifted-v.Edited-v.Resampled)/v.Eroded, 0, 1e-4)
	within(t, "what its flows miss", math.Abs(v.Eroded-v.Deposited-v.Exported)/v.Eroded, 0, 1e-9)
}

func TestGuidingWaterwaysHonoursTheLock(t *testing.T) {
	r := with(lakeland(stages("thermal", "rivers years=1000"), 64), "lock_mask.above", "-1000")
	v := erode(on("cpu"), r, nil).report.Volume
	within(t, "what is moved", v.Eroded+v.Deposited, 0, 0)
}

func TestALakeKeepsItsLevelUnderAWaterStage(t *testing.T) {
	t.Parallel()
	r := with(lakeland(stages("rivers years=3000", briefly("water")+" lakes=true"), 128), "tarn.height", "330")
	m := waterMapOf(erode(on("cpu"), r, nil).last)
	off, below := m.lakeErrors(pathOf(r, "tarn"), 330, 1.5*m.Step().East)
	within(t, "the lake's error", off, 0, 0.001)
	within(t, "the shore below the lake", below, 0, 0.001)
	_, surfaces := m.along(pathOf(r, "outflow"))
	within(t, "the river's rise", greatestRise(surfaces), 0, 0.001)
}

func TestANoteNamesARiverThatWasDrawnUphill(t *testing.T) {
	incline := shape(64, 64, func(x, _ float64) float64 { return 50 + x })
	r := withWaterway(with(stages("thermal"), "terrain.extent", "640"), "river", "brook", "[[50, 300], [600, 350]]")
	notes := erode(on("cpu"), r, incline).report.Notes
	if len(notes) != 1 || !strings.Contains(notes[0], "brook") || !strings.Contains(notes[0], "backwards") {
		t.Errorf("the notes are %q", notes)
	}
}

func TestARiversMaskFollowsItsWater(t *testing.T) {
	r := withWaterway(with(stages("thermal"), "terrain.size", "200", "terrain.extent", "1000"), "river", "brook",
		"[[100, 500], [900, 500]]", "meander", "1")
	e := started(on("cpu"), r, nil)
	defer e.Close()
	s := testbed.Must(e.Snapshot("brook"))
	var furthest float64
	for cell, white := range s.Layer("brook") {
		if white > 0.99 && cell%200 > 90 { // where the river has grown to its width
			furthest = max(furthest, math.Abs(float64(cell/200)*5-500))
			if s.Layer("water")[cell] == 0 {
				t.Fatalf("cell %d is white and dry", cell)
			}
		}
	}
	within(t, "how far it winds", furthest, 40, 130)
}

func TestALakeFillsTheHollowThatWasClicked(t *testing.T) {
	t.Parallel()
	plain := with(sim.DefaultRecipe(), "terrain.size", "128", "terrain.extent", strconv.Itoa(lakelandSide),
		"terrain.height_min", "200", "terrain.height_max", "320")
	middle := sim.Point{East: 2000, South: 2000}
	dig := sim.Stroke{Tool: "lower", Radius: 0.12, Strength: 1, Falloff: 0.8, Dabs: slices.Repeat([]sim.Dab{{East: 0.5, South: 0.5}}, 3)}
	basin := withWaterway(plain, "basin", "bowl", "[[1500, 1500], [2500, 1600], [2500, 2500], [1600, 2400]]", "height", "120")
	for name, r := range map[string]*sim.Recipe{"dug": plain, "basin": basin} {
		t.Run(name, func(t *testing.T) {
			e := started(on("cpu"), r, nil)
			defer e.Close()
			check(e.Advance(forever, 1))
			if name == "dug" {
				check(e.Paint(dig))
			}
			before := testbed.Must(e.Snapshot())
			outline, level, depth, err := before.Hollow(middle)
			check(err)
			t.Logf("%d points at %g m, %g m deep", len(outline), level, depth)
			r, _, err := r.AddObject("lake", "tarn", outline, "height", strconv.FormatFloat(level, 'g', -1, 64),
				"depth", strconv.FormatFloat(depth, 'g', -1, 64))
			check(err)
			check(e.Restore(forever, testbed.Must(e.Moment().Revised(r, nil))))
			m, shore := waterMapOf(testbed.Must(e.Snapshot())), pathOf(r, "tarn")
			within(t, "the lake's area in km²", math.Abs(shore.Area())/1e6, 0.3, 4)
			within(t, "the depth where it was clicked", float64(m.water[m.cellAt(layout.Point{East: 2000, South: 2000})]), depth/2, depth+0.001)
			off, below := m.lakeErrors(shore, level, 1.5*m.Step().East)
			within(t, "the lake's error", off, 0, 0.001)
			within(t, "the shore below the lake", below, 0, 0.001)
		})
	}
}

// BenchmarkWaterways erodes with 20 lakes and 20 rivers, and without.
func BenchmarkWaterways(b *testing.B) {
	for _, size := range []int{512, 4033} {
		plain := with(sim.DefaultRecipe(), "terrain.size", strconv.Itoa(size), "terrain.extent", strconv.Itoa(lakelandSide))
		r := plain
		for i := range 20 {
			at := func(east, south float64) sim.Point {
				return sim.Point{East: float64(i%5)*780 + east, South: float64(i/5)*980 + south}
			}
			r, _, _ = r.AddObject("lake", "", []sim.Point{at(100, 100), at(350, 80), at(380, 330), at(120, 300)})
			r, _, _ = r.AddObject("river", "", []sim.Point{at(340, 300), at(600, 500), at(450, 750), at(800, 950)})
		}
		for k, recipe := range []*sim.Recipe{plain, r} {
			b.Run(strconv.Itoa(size)+[]string{"/none", "/forty"}[k], func(b *testing.B) {
				for b.Loop() {
					e := started(on("cpu"), recipe, nil)
					check(e.Advance(forever, 1))
					testbed.Must(e.Snapshot())
					e.Close()
				}
			})
		}
	}
}
