package sim_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// unworn leaves a source nearly as it is.
var unworn = with(stages("thermal"), "thermal.angle", "85", "thermal.iterations", "1")

// terrainOf is a map of 1,024 m with cells of 4 m. f takes metres east and south.
func terrainOf(f func(east, south float64) float64) *sim.Heightmap {
	m := shape(256, 256, func(x, y float64) float64 { return f(512+4*x, 512+4*y) })
	m.CellSize = 4
	return m
}

func inclined(slope float64) *sim.Heightmap {
	return terrainOf(func(east, _ float64) float64 { return 100 + slope*east })
}

// graded runs a recipe to its end.
func graded(t *testing.T, r *sim.Recipe, source *sim.Heightmap) (*sim.Engine, *sim.Snapshot, laidMap) {
	e := started(on("cpu"), r, source)
	t.Cleanup(e.Close)
	check(e.Advance(forever, 1))
	s := testbed.Must(e.Snapshot(sim.Layers()...))
	return e, s, laidOn(s)
}

func place(east, south float64) sim.Point { return sim.Point{East: east, South: south} }

func wantNote(t *testing.T, notes []string, part string) {
	t.Helper()
	if !strings.Contains(strings.Join(notes, "\n"), part) {
		t.Errorf("the notes are %q, want one with %q", notes, part)
	}
}

const middleSquare = "[[412, 412], [612, 412], [612, 612], [412, 612]]"

func TestAPadsBanksHaveTheirAngleAndItsVolumeIsInTheLedger(t *testing.T) {
	t.Parallel()
	for _, angle := range []float64{20, 35, 60} {
		for _, rise := range []float64{-40, 40} {
			r := placed(unworn, "pad", "yard", middleSquare, "height", fmt.Sprint(100+rise), "bank_angle", fmt.Sprint(angle))
			e, s, m := graded(t, r, inclined(0))
			run := 40 / math.Tan(angle*math.Pi/180)
			var fall float64
			for south := 420.0; south < 600; south += 10 {
				fall += math.Abs(m.height(place(620+0.2*run, south))-m.height(place(620+0.8*run, south))) / 18
			}
			within(t, "the bank's angle", math.Atan(fall/(0.6*run))*180/math.Pi, angle-1.5, angle+1.5)
			within(t, "the ground beyond", m.height(place(635+run, 512)), 100, 100)
			// A frustum with round corners, whose top reaches a cell's diagonal and half a shoulder beyond the outline.
			area := func(out float64) float64 { return 200*200 + 800*out + math.Pi*out*out }
			want := rise * (area(7.7) + 4*area(7.7+run/2) + area(7.7+run)) / 6
			report := e.Report()
			within(t, "the ledger over the frustum", report.Volume.Edited/want, 0.99, 1.01)
			within(t, "the largest change", report.LargestFill-report.LargestCut, rise, rise)
			low, high := s.Range()
			within(t, "the range", high-low, 40, 40)
		}
	}
}

func TestAPadBalancesItsCutAndFill(t *testing.T) {
	t.Parallel()
	e, _, _ := graded(t, placed(unworn, "pad", "yard", middleSquare), inclined(0.3))
	within(t, "the height on a plane", e.Values()["yard.height"], 100+0.3*512-0.2, 100+0.3*512+0.2)

	hills := terrainOf(func(east, south float64) float64 { return 100 + 25*math.Sin(east/70)*math.Cos(south/110+1) })
	_, s, _ := graded(t, placed(unworn, "pad", "yard", "[[300, 350], [640, 400], [560, 640]]"), hills)
	var cut, fill float64
	for _, change := range s.Layer("change") {
		cut, fill = cut-min(float64(change), 0), fill+max(float64(change), 0)
	}
	within(t, "cut over fill", cut/fill, 0.9, 1.1)
}

func TestABankEndsOnAHillsideThatIsSteeperThanItself(t *testing.T) {
	t.Parallel()
	const slope = 1.2
	source := inclined(slope)
	_, s, m := graded(t, placed(unworn, "road", "ledge", "[[512, -50], [512, 1100]]"), source)
	for i, change := range s.Layer("change") {
		if math.Abs(m.centre(i).East-512) > 80 && math.Abs(float64(change)) > 0.001 {
			t.Fatalf("the hillside has changed by %g m at %v", change, m.centre(i))
		}
	}
	wall, needle := m.flawsSince(laidMap{Heightmap: *source}, 0)
	within(t, "the bank beyond the hillside's slope", wall.size, 0, 0.3)
	within(t, "the needle", needle.size, 0, 0.1)
	for _, east := range []float64{508, 516} {
		within(t, "the fall across the road", m.height(place(east, 500))-m.height(place(512, 500)), -0.001, 0.001)
	}
}

func TestARoadFollowsTheGroundAsFarAsItsGradeAllows(t *testing.T) {
	t.Parallel()
	r := placed(unworn, "road", "lane", "[[112, 500], [912, 500]]")
	_, s, _ := graded(t, r, inclined(0.1))
	within(t, "the earthworks on a gentle slope", s.Roads()[0].Cut+s.Roads()[0].Fill, 0, 0.01)

	// It crosses the ground half way, and is 400 m × (0.2 - 0.12) from it at each end.
	_, s, _ = graded(t, r, inclined(0.2))
	for _, p := range []sim.Profile{s.Roads()[0].Profile, s.RoadProfile(r.Objects()[0].Points, 0.12)} {
		within(t, "the length", p.Length, 799.99, 800.01)
		within(t, "the grade", p.Grade, 0.119, 0.12)
		within(t, "the ground's grade", p.GroundGrade, 0.199, 0.201)
		within(t, "the cut", p.Cut, 32, 32.3)
		within(t, "the fill", p.Fill, 32, 32.3)
	}
	if p := s.RoadProfile([]sim.Point{place(1, 1), place(1, 1)}, 0.12); p.Points != nil {
		t.Errorf("one point has the profile %v", p)
	}
}

func TestARoadRoundsACrest(t *testing.T) {
	t.Parallel()
	roof := terrainOf(func(east, _ float64) float64 { return 200 - 0.3*math.Abs(east-512) })
	_, _, m := graded(t, placed(unworn, "road", "lane", "[[312, 500], [712, 500]]"), roof)
	for east := 330.0; east < 690; east += 4 {
		kink := (m.height(place(east-4, 500)) - 2*m.height(place(east, 500)) + m.height(place(east+4, 500))) / 4
		if math.Abs(kink) > 0.04 { // of the 0.24 by which the grade changes in all
			t.Errorf("the grade changes by %g at %g m", kink, east)
		}
	}
}

func TestAPointPinsARoadsHeightWhereItsGradeAllows(t *testing.T) {
	t.Parallel()
	e, _, m := graded(t, placed(unworn, "road", "lane", "[[100, 500], [502, 500, 120], [900, 500, 90]]"), inclined(0))
	within(t, "the first pin", m.height(place(502, 500)), 119.9, 120.1)
	within(t, "the second", m.height(place(900, 500)), 89.9, 90.1)
	within(t, "the free end", m.height(place(100, 500)), 99.9, 100.1)
	if notes := e.Report().Notes; notes != nil {
		t.Errorf("there are notes: %q", notes)
	}
	r := placed(unworn, "road", "lane", "[[400, 500, 100], [600, 500, 160]]")
	e, _, m = graded(t, r, inclined(0))
	within(t, "the grade", m.steepestAlong(r.Path("lane")), 0.119, 0.12)
	wantNote(t, e.Report().Notes, "cannot reach")
}

func TestRoadsMeetPadsAndEachOtherAtOneHeight(t *testing.T) {
	t.Parallel()
	r := placed(unworn, "pad", "low", "[[50, 450], [150, 450], [150, 550], [50, 550]]", "height", "100")
	r = placed(r, "pad", "high", "[[850, 450], [950, 450], [950, 550], [850, 550]]", "height", "150")
	r = placed(r, "road", "main", "[[100, 500], [900, 500]]")
	r = placed(r, "road", "side", "[[500, 100], [520, 900]]", "max_grade", "0.05")
	source := inclined(0)
	e, _, m := graded(t, r, source)
	checkWorks(t, e, laidMap{Heightmap: *source})
	if notes := e.Report().Notes; notes != nil {
		t.Errorf("there are notes: %q", notes)
	}
	within(t, "the road on the high pad", m.height(place(860, 500)), 150, 150)

	// 700 m at 12% cannot climb 120 m. A pad that is free to move does, and otherwise the road is steeper.
	revise(e, with(r, "high.height", "220"), source)
	checkWorks(t, e, laidMap{Heightmap: *source})
	wantNote(t, e.Notes(), "main needs a grade of 0.")
	steep := inclined(0.2)
	e, _, _ = graded(t, with(r, "high.height", "auto"), steep)
	checkWorks(t, e, laidMap{Heightmap: *steep})
	wantNote(t, e.Notes(), "high lies at")
}

func TestALaterPadLiesOverAnEarlierOne(t *testing.T) {
	t.Parallel()
	r := placed(unworn, "pad", "yard", middleSquare, "height", "110")
	r = placed(r, "pad", "keep", "[[560, 480], [700, 480], [700, 560], [560, 560]]", "height", "135")
	source := inclined(0)
	e, _, m := graded(t, r, source)
	checkWorks(t, e, laidMap{Heightmap: *source})
	wantNote(t, e.Notes(), "yard is not level all over, as keep")
	within(t, "the rest of the yard", m.height(place(440, 512)), 110, 110)
}

func TestWorksKeepTheSeaRight(t *testing.T) {
	t.Parallel()
	strait := terrainOf(func(east, _ float64) float64 { return min(0.3*math.Abs(east-512)-20, 30) })
	r := placed(with(unworn, "terrain.sea", "0"), "road", "causeway", "[[200, 300], [800, 300]]")
	r = placed(r, "pad", "quay", "[[480, 600], [540, 600], [540, 660], [480, 660]]")
	r = placed(r, "pad", "dock", "[[100, 800], [200, 800], [200, 900]]", "height", "-4")
	e, _, m := graded(t, r, strait)
	for i, height := range m.Values {
		if math.Abs(float64(m.water[i]-max(-height, 0))) > 1e-4 {
			t.Fatalf("at %v ground of %g m has %g m of water", m.centre(i), height, m.water[i])
		}
	}
	within(t, "the causeway", m.height(place(512, 300)), 0.499, 30)
	within(t, "the quay", m.height(place(512, 630)), 0.5, 0.5)
	wantNote(t, e.Notes(), "dock lies under the sea")
}

func TestACuttingDoesNotDrainALake(t *testing.T) {
	t.Parallel()
	r := placed(unworn, "lake", "pond", middleSquare, "height", "100", "rounded", "false")
	r = placed(r, "road", "lane", "[[640, 100, 60], [640, 900, 60]]")
	_, _, m := graded(t, r, inclined(0))
	for _, p := range paced([]sim.Point{place(616, 412), place(616, 612)}, 2) {
		if m.height(p) < 100 {
			t.Fatalf("the rim is at %g m at %v", m.height(p), p)
		}
	}
	within(t, "the road far from the lake", m.height(place(640, 100)), 59.9, 60.1)
}

func TestWorksWrapAndLeaveNoTraceOfErosion(t *testing.T) {
	t.Parallel()
	r := with(preset("alpine"), "terrain.size", "128", "terrain.extent", "1024", "terrain.edges", "wrap")
	r = placed(r, "pad", "seam", "[[950, 100], [1100, 100], [1100, 300], [950, 300]]")
	e, s, m := graded(t, r, nil)
	around := []sim.Point{place(0, 100), place(76, 100), place(76, 300), place(0, 300), place(0, 100)}
	within(t, "the part beyond the edge off its level", m.offLevel(around, e.Values()["seam.height"]), 0, 0.001)
	for _, layer := range []string{"sediment", "wear", "deposit", "flow"} {
		for _, cell := range m.cellsWithin(around) {
			if s.Layer(layer)[cell] != 0 {
				t.Fatalf("the pad has %s at %v", layer, m.centre(cell))
			}
		}
	}
}

func TestWorksAreTheSameOnAnyThreadsAndAfterRestore(t *testing.T) {
	t.Parallel()
	r := with(preset("alpine"), "terrain.size", "730", "terrain.extent", "4000")
	r = placed(r, "pad", "yard", middleSquare)
	r = placed(r, "road", "lane", "[[500, 500], [800, 700]]", "route", "true")
	hill := sim.Stroke{Tool: "raise", Radius: 0.1, Strength: 1, Dabs: []sim.Dab{{East: 0.13, South: 0.13}}}
	var first outcome
	for _, threads := range []int{1, 3} {
		e := started(sim.Options{Backend: "cpu", Threads: threads}, r, nil)
		defer e.Close()
		if threads > 1 {
			for _, progress := range []float64{0, 0.5, 0.97} { // looking must change nothing
				check(e.Advance(forever, progress))
				testbed.Must(e.Snapshot())
				testbed.Must(e.Sketch(64))
			}
		}
		check(e.Advance(forever, 1))
		before := e.Values()["yard.height"]
		check(e.Paint(hill))
		if threads > 1 {
			check(e.Restore(forever, testbed.Must(e.Checkpoint())))
			sameOutcome(t, "on three threads", outcome{}.again(e), first)
		}
		first = outcome{}.again(e)
		if after := e.Values()["yard.height"]; after <= before {
			t.Errorf("a stroke that raises the ground takes the pad from %g to %g m", before, after)
		}
	}
}

func TestWorksOfAnySizeAndPlaceAreLaid(t *testing.T) {
	t.Parallel()
	r := placed(unworn, "road", "endless", "[[-1e8, -1e8], [1e8, 1e8]]")
	r = placed(r, "road", "speck", "[[800, 100], [800.002, 100]]", "width", "0.01", "route", "true")
	r = placed(r, "road", "back", "[[100, 800], [300, 800], [100, 800]]", "max_grade", "0")
	r = placed(r, "road", "lost", "[[-900, 100], [-800, 3000]]", "route", "true")
	r = placed(r, "pad", "dot", "[[700, 200], [700.01, 200], [700, 200.01]]")
	r = placed(r, "pad", "away", "[[5000, 200], [6000, 200], [5000, 900]]")
	source := inclined(0.2)
	e, _, _ := graded(t, with(r, "endless.enabled", "false", "lost.route", "false"), source)
	checkWorks(t, e, laidMap{Heightmap: *source})
	wantNote(t, e.Notes(), "away lies off the map")
	wantNote(t, e.Notes(), "lost lies off the map")
	m := laidOn(revise(e, r, source))
	within(t, "the grade", m.steepestAlong([]sim.Point{place(0, 0), place(1024, 1024)}), 0.1, 0.12)
	if slices.ContainsFunc(m.Values, func(height float32) bool { return !(height > 0 && height < 400) }) {
		t.Error("some heights are far from the ground")
	}
	world := placed(unworn, "pad", "world", "[[-1e8, -1e8], [1e8, -1e8], [0, 1e8]]")
	low, high := revise(e, world, source).Range()
	within(t, "the range under a pad over all", high-low, 0, 0)
	within(t, "its height", low, 202, 203)
}

func TestARouteClimbsInFewSwitchbacks(t *testing.T) {
	t.Parallel()
	source := inclined(0.4)
	e, s, _ := graded(t, unworn, source)
	way := testbed.Must(s.Route(forever, place(200, 512), place(800, 512), 0.12, 8))
	r := placed(unworn, "road", "climb", sim.FormatPoints(way))
	road := revise(e, r, source).Roads()[0]
	checkWorks(t, e, laidMap{Heightmap: *source})
	within(t, "the length over the least", road.Length/(0.4*600/0.12), 1, 1.35)
	within(t, "the deepest earthworks", max(road.Cut, road.Fill), 0, 10)
	within(t, "the points", float64(len(way)), 4, 40)
	line := paced(r.Path("climb"), 5)
	var turns int
	for i := 2; i < len(line); i++ {
		if (line[i].South-line[i-1].South)*(line[i-1].South-line[i-2].South) < 0 {
			turns++
		}
		for _, earlier := range line[:max(i-12, 0)] {
			if apart := math.Hypot(line[i].East-earlier.East, line[i].South-earlier.South); apart < 20 {
				t.Fatalf("two legs are %g m apart at %v", apart, earlier)
			}
		}
	}
	within(t, "the switchbacks", float64(turns), 2, 6)
}

func TestARoadFindsItsWayRoundALakeAndSquarelyOverARiver(t *testing.T) {
	t.Parallel()
	r := placed(unworn, "lake", "pond", "[[250, 350], [450, 350], [450, 650], [250, 650]]")
	r = placed(r, "river", "stream", "[[1000, 0], [500, 1024]]", "meander", "0", "width", "30")
	r = placed(r, "road", "lane", "[[100, 500], [950, 500]]", "route", "true")
	e, s, _ := graded(t, r, inclined(0.02))
	way := s.Roads()[0].Way
	if way[0] != place(100, 500) || way[len(way)-1] != place(950, 500) {
		t.Errorf("the way is %v", way)
	}
	m, mask := laidOn(s), testbed.Must(e.Snapshot("lane")).Layer("lane")
	var inRiver float64
	for _, p := range paced(with(r, "lane.points", sim.FormatPoints(way)).Path("lane"), 1) {
		if isWithin(r.Path("pond"), p) || m.sample(mask, p) < 0.5 {
			t.Fatalf("at %v the road is in the lake, or off its mask", p)
		}
		if math.Abs(1024*(p.East-1000)+500*p.South)/math.Hypot(1024, 500) < 15 {
			inRiver++
		}
	}
	within(t, "the metres in the river", inRiver, 29, 33)
}

func TestARouteCanFailOrBeCancelled(t *testing.T) {
	t.Parallel()
	s, _, err := sim.Prepare(unworn, inclined(0.4))
	check(err)
	from, to := place(100, 100), place(900, 900)
	ctx, cancel := context.WithCancel(forever)
	cancel()
	if _, err := s.Route(ctx, from, to, 0.12, 8); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled route gives %v", err)
	}
	errorOf := func(_ []sim.Point, err error) []string { return []string{fmt.Sprint(err)} }
	wantNote(t, errorOf(s.Route(forever, from, place(2000, 0), 0.12, 8)), "off the map")
	wantNote(t, errorOf(s.Route(forever, from, from, 0.12, 8)), "two different points")
	wantNote(t, errorOf(s.Route(forever, from, to, math.NaN(), 8)), "max_grade")
	wantNote(t, errorOf(s.Route(forever, from, to, 0.12, 0)), "width")
	for _, width := range []float64{100, 1e4} { // a level road cannot climb, and is still given a way
		if way := testbed.Must(s.Route(forever, from, to, 0, width)); way[0] != from || way[len(way)-1] != to {
			t.Errorf("the way is %v", way)
		}
	}
}
