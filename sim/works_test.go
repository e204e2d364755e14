package sim_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// worksLevel is a level of 4 km with every kind of work. One road fords the river, one crosses another, one winds.
// Its roads are drawn for one landscape, so it erodes by a recipe that never changes.
func worksLevel() *sim.Recipe {
	r := with(golden("version1-alpine"), "terrain.size", "512", "terrain.extent", "4000", "terrain.height_min", "20",
		"terrain.height_max", "200", "terrain.sea", "0")
	r = placed(r, "peak", "massif", "[[1000, 900]]", "height", "800", "width", "2200")
	r = placed(r, "basin", "bay", "[[1500, 3400], [2200, 3150], [2900, 3500], [3100, 4400], [1300, 4400]]",
		"height", "-25")
	r = placed(r, "lake", "tarn", "[[1100, 1950], [1500, 1850], [1750, 2050], [1550, 2300], [1200, 2250]]",
		"height", "110")
	r = placed(r, "river", "stream", "[[1600, 2200], [1900, 2550], [1850, 2900], [2150, 3400]]", "meander", "0")
	r = placed(r, "pad", "village", "[[2150, 2100], [2400, 2080], [2430, 2280], [2170, 2310]]")
	r = placed(r, "pad", "fort", "[[600, 1500], [700, 1480], [730, 1580], [620, 1600]]", "rounded", "true")
	r = placed(r, "road", "pass", "[[2280, 2150], [2350, 1600], [2200, 1200], [2250, 850], [2000, 400], [2100, -50]]")
	r = placed(r, "road", "coast", "[[2300, 2280], [2150, 2700], [1600, 2750], [900, 3100]]", "width", "20")
	r = placed(r, "road", "track", "[[2900, 1650], [2300, 1750], [1850, 1900], [1400, 1800], [950, 1900]]",
		"width", "3", "max_grade", "0.18")
	return placed(r, "road", "climb", "[[3000, 600], [1500, 700]]", "route", "true")
}

// placed adds an object whose points are given as in a recipe.
func placed(r *sim.Recipe, kind, name, points string, pairs ...string) *sim.Recipe {
	some := []sim.Point{{}, {East: 1}, {South: 1}} // which the given ones replace
	if kind == "peak" {
		some = some[:1]
	}
	r, _, err := r.AddObject(kind, name, some, append([]string{"points", points}, pairs...)...)
	check(err)
	return r
}

// revise puts an engine on another recipe, at the point that it has reached.
func revise(e *sim.Engine, r *sim.Recipe, source *sim.Heightmap) *sim.Snapshot {
	check(e.Restore(forever, testbed.Must(e.Moment().Revised(r, source))))
	return testbed.Must(e.Snapshot(sim.Layers()...))
}

func withoutEarthworks(r *sim.Recipe) *sim.Recipe {
	for _, o := range r.Objects() {
		if o.Kind == "pad" || o.Kind == "road" {
			r = with(r, o.Name+".enabled", "false")
		}
	}
	return r
}

// laidMap samples a snapshot as a game engine would, and shares no code with the engine.
type laidMap struct {
	sim.Heightmap
	water []float32
}

func laidOn(s *sim.Snapshot) laidMap { return laidMap{s.Heightmap(), s.Layer("water")} }

func (m laidMap) sample(values []float32, p sim.Point) float64 {
	x, y := p.East/m.CellSize-0.5, p.South/m.CellSize-0.5
	u, v := x-math.Floor(x), y-math.Floor(y)
	at := func(east, south int) float64 { return float64(values[(int(y)+south)*m.Width+int(x)+east]) }
	return (at(0, 0)*(1-u)+at(1, 0)*u)*(1-v) + (at(0, 1)*(1-u)+at(1, 1)*u)*v
}

func (m laidMap) height(p sim.Point) float64 { return m.sample(m.Values, p) }

func (m laidMap) has(p sim.Point) bool {
	x, y := p.East/m.CellSize-0.5, p.South/m.CellSize-0.5
	return x >= 0 && y >= 0 && x < float64(m.Width-1) && y < float64(m.Height-1)
}

func (m laidMap) centre(cell int) sim.Point {
	return sim.Point{East: (float64(cell%m.Width) + 0.5) * m.CellSize, South: (float64(cell/m.Width) + 0.5) * m.CellSize}
}

// paced returns places that are some metres apart along a line.
func paced(line []sim.Point, spacing float64) (places []sim.Point) {
	var ahead float64
	for i, to := range line[1:] {
		from := line[i]
		length := math.Hypot(to.East-from.East, to.South-from.South)
		for ; ahead < length; ahead += spacing {
			share := ahead / length
			places = append(places,
				sim.Point{East: from.East + share*(to.East-from.East), South: from.South + share*(to.South-from.South)})
		}
		ahead -= length
	}
	return places
}

// steepestAlong is the greatest grade between samples at several spacings from a cell up.
func (m laidMap) steepestAlong(line []sim.Point) (grade float64) {
	places := paced(line, m.CellSize/3)
	for _, apart := range []int{3, 4, 7, 30} {
		for i := apart; i < len(places); i++ {
			if !slices.ContainsFunc(places[i-apart:i+1], func(p sim.Point) bool { return !m.has(p) }) {
				grade = max(grade, math.Abs(m.height(places[i])-m.height(places[i-apart]))/(float64(apart)*m.CellSize/3))
			}
		}
	}
	return grade
}

// greatestRise is the most that the ground along a line lies above the lowest before it.
func (m laidMap) greatestRise(line []sim.Point, counts func(p sim.Point) bool) (rise float64) {
	lowest := math.Inf(1)
	for _, p := range paced(line, m.CellSize/2) {
		if m.has(p) && counts(p) {
			lowest = min(lowest, m.height(p))
			rise = max(rise, m.height(p)-lowest)
		}
	}
	return rise
}

func isWithin(outline []sim.Point, p sim.Point) (inside bool) {
	for i, b := range outline[1:] {
		if a := outline[i]; a.South > p.South != (b.South > p.South) &&
			p.East < a.East+(p.South-a.South)/(b.South-a.South)*(b.East-a.East) {
			inside = !inside
		}
	}
	return inside
}

func (m laidMap) cellsWithin(outline []sim.Point) (cells []int) {
	west, north, east, south := m.Width, m.Height, 0, 0
	for _, p := range outline {
		x, y := int(p.East/m.CellSize), int(p.South/m.CellSize)
		west, north, east, south = min(west, x), min(north, y), max(east, x), max(south, y)
	}
	for y := max(north, 0); y <= min(south, m.Height-1); y++ {
		for x := max(west, 0); x <= min(east, m.Width-1); x++ {
			if isWithin(outline, m.centre(y*m.Width+x)) {
				cells = append(cells, y*m.Width+x)
			}
		}
	}
	return cells
}

// offLevel is the most that a pad's cells, and samples on its very outline, differ from a height.
func (m laidMap) offLevel(outline []sim.Point, level float64) (off float64) {
	for _, cell := range m.cellsWithin(outline) {
		off = max(off, math.Abs(float64(m.Values[cell])-level))
	}
	for _, p := range paced(outline, m.CellSize/2) {
		if m.has(p) {
			off = max(off, math.Abs(m.height(p)-level))
		}
	}
	return off
}

// flaw is the worst of its sort, and where that is.
type flaw struct {
	size float64
	at   sim.Point
}

// flawsSince measures what has changed since some ground, in m/m. wall is how much steeper a step between two cells is
// than it was there, or than a bank. needle is how much further a cell stands out from all its neighbours than it did.
func (m laidMap) flawsSince(before laidMap, bank float64) (wall, needle flaw) {
	around := []int{-m.Width - 1, -m.Width, -m.Width + 1, -1, 1, m.Width - 1, m.Width, m.Width + 1}
	standsOut := func(values []float32, cell int) float64 {
		above, below := math.Inf(1), math.Inf(1)
		for _, step := range around {
			rise := float64(values[cell] - values[cell+step])
			above, below = min(above, rise), min(below, -rise)
		}
		return max(above, below, 0) / m.CellSize
	}
	for cell, height := range m.Values {
		x, y := cell%m.Width, cell/m.Width
		if height == before.Values[cell] || x == 0 || y == 0 || x == m.Width-1 || y == m.Height-1 {
			continue
		}
		for _, step := range []int{-m.Width, -1, 1, m.Width} {
			now := math.Abs(float64(height-m.Values[cell+step])) / m.CellSize
			was := math.Abs(float64(before.Values[cell]-before.Values[cell+step])) / m.CellSize
			if excess := now - max(was, bank); excess > wall.size {
				wall = flaw{excess, m.centre(cell)}
			}
		}
		if excess := standsOut(m.Values, cell) - standsOut(before.Values, cell); excess > needle.size {
			needle = flaw{excess, m.centre(cell)}
		}
	}
	return wall, needle
}

// A bank of 35° that is steeper by mostWall stands at 65°. A knoll that is left between cuttings has a tip, but
// one that stands out by less than the slope of their banks.
const mostWall, mostNeedle, levelWithin = 1.45, 0.5, 0.02

// checkWorks holds an engine's works to all that is promised of them, but for what its notes have taken back.
// bare is its terrain without the pads and roads.
func checkWorks(t rapid.TB, e *sim.Engine, bare laidMap) {
	s := testbed.Must(e.Snapshot("water"))
	m, r, values := laidOn(s), e.Recipe(), e.Values()
	notes := strings.Join(e.Notes(), "\n")
	atMost := func(what string, got, limit float64) {
		t.Logf("%d cells: %s: %.4g", m.Width, what, got)
		if !(got <= limit) {
			t.Errorf("%d cells: %s is %g, want at most %g; the notes are %q", m.Width, what, got, limit, notes)
		}
	}
	var lakes [][]sim.Point
	for _, o := range r.Objects() {
		switch line := r.Path(o.Name); {
		case o.Kind == "pad" && !strings.Contains(notes, o.Name+" is not level"):
			atMost(o.Name+" off its level", m.offLevel(line, values[o.Name+".height"]), levelWithin)
		case o.Kind == "lake":
			lakes = append(lakes, line)
			var off float64
			for _, cell := range m.cellsWithin(line) {
				if m.water[cell] > 0 {
					off = max(off, math.Abs(float64(m.Values[cell]+m.water[cell])-values[o.Name+".height"]))
				}
			}
			atMost(o.Name+" off its level", off, levelWithin)
		}
	}
	for _, o := range r.Objects() {
		runs := func(p sim.Point) bool {
			return bare.height(p) > s.SeaLevel() &&
				!slices.ContainsFunc(lakes, func(shore []sim.Point) bool { return isWithin(shore, p) })
		}
		if line := r.Path(o.Name); o.Kind == "river" {
			atMost(o.Name+"'s rise", m.greatestRise(line, runs), bare.greatestRise(line, runs)+levelWithin)
		}
	}
	for _, road := range s.Roads() {
		line := with(r, road.Name+".points", sim.FormatPoints(road.Way)).Path(road.Name)
		limit := values[road.Name+".max_grade"]
		if strings.Contains(notes, road.Name+" needs a grade") || strings.Contains(notes, "more such notes") {
			limit = max(limit, 1.01*road.Grade)
		}
		atMost(road.Name+"'s grade", m.steepestAlong(line), limit)
	}
	wall, needle := m.flawsSince(bare, math.Tan(35*math.Pi/180))
	atMost(fmt.Sprintf("the wall at %.0f, %.0f", wall.at.East, wall.at.South), wall.size, mostWall)
	atMost(fmt.Sprintf("the needle at %.0f, %.0f", needle.at.East, needle.at.South), needle.size, mostNeedle)
}

func TestWorksAreExactInAPreviewAndInItsBuild(t *testing.T) {
	t.Parallel()
	e := started(on("cpu"), worksLevel(), nil)
	defer e.Close()
	var previewRoads []sim.Road
	var previewValues map[string]float64
	for _, size := range []int{512, 2017} {
		check(e.Resize(size))
		check(e.Advance(forever, 1))
		r := e.Recipe()
		bare := laidOn(revise(e, withoutEarthworks(r), nil))
		s := revise(e, r, nil)
		checkWorks(t, e, bare)
		if notes := e.Notes(); len(notes) > 0 {
			t.Errorf("at %d there are notes: %q", size, notes)
		}
		m := laidOn(s)
		for _, cell := range m.cellsWithin(r.Path("tarn")) {
			if m.Values[cell] != bare.Values[cell] || m.water[cell] <= 0 {
				t.Fatalf("at %d a bank spills into the lake at %v", size, m.centre(cell))
			}
		}
		within(t, "the river's rise", m.greatestRise(r.Path("stream"), func(p sim.Point) bool {
			return !isWithin(r.Path("tarn"), p) && m.height(p) > 0
		}), 0, 0.001)
		if previewRoads == nil {
			previewRoads, previewValues = s.Roads(), e.Values()
		}
		for i, road := range s.Roads() {
			if !slices.Equal(road.Points, previewRoads[i].Points) {
				t.Errorf("%s has another profile at %d", road.Name, size)
			}
			var off float64
			for _, p := range road.Points {
				if m.has(p) {
					off = max(off, math.Abs(m.height(p)-p.Height))
				}
			}
			within(t, road.Name+" off its profile", off, 0, 0.5)
		}
		for _, key := range []string{"village.height", "fort.height", "tarn.height"} {
			within(t, key, e.Values()[key], previewValues[key], previewValues[key])
		}
	}
}

// anyEarthworks adds some to a recipe, around a square of some metres. They are crowded, and may leave the map.
func anyEarthworks(t *rapid.T, r *sim.Recipe, corner, side float64) *sim.Recipe {
	metres := func(name string, low, high float64) float64 {
		return low + (high-low)*float64(rapid.Uint32().Draw(t, name)*2654435761%1009)/1009
	}
	for n := range rapid.IntRange(1, 5).Draw(t, "works") {
		east, south := corner+metres("east", -0.05, 1.05)*side, corner+metres("south", -0.05, 1.05)*side
		var points []sim.Point
		kind, pairs := "road", []string{
			"width", rapid.SampledFrom([]string{"8", "1", "25"}).Draw(t, "width"),
			"max_grade", rapid.SampledFrom([]string{"0.12", "0.06", "0.3"}).Draw(t, "grade"),
		}
		if rapid.IntRange(0, 2).Draw(t, "kind") == 2 {
			kind, pairs = "pad", []string{"rounded", fmt.Sprint(rapid.Bool().Draw(t, "rounded"))}
			for i, corners := 0, rapid.IntRange(3, 7).Draw(t, "corners"); i < corners; i++ {
				sin, cos := math.Sincos(float64(n) + 2*math.Pi*float64(i)/float64(corners))
				radius := metres("radius", 10, 90)
				points = append(points, sim.Point{East: east + radius*cos, South: south + radius*sin})
			}
		} else {
			stride := rapid.SampledFrom([]float64{300, 100, 30}).Draw(t, "stride")
			for range rapid.IntRange(2, 7).Draw(t, "points") {
				points = append(points, sim.Point{East: east, South: south})
				east, south = east+metres("east", -stride, stride), south+metres("south", -stride, stride)
			}
		}
		var err error
		r, _, err = r.AddObject(kind, fmt.Sprint(kind, n), points, pairs...)
		check(err)
	}
	return r
}

func TestAnyWorksKeepTheirPromises(t *testing.T) {
	t.Parallel()
	small := with(preset("alpine"), "terrain.size", "128", "terrain.extent", "1000", "terrain.height_min", "-15",
		"terrain.height_max", "130", "terrain.sea", "0")
	small = placed(small, "lake", "tarn", "[[150, 150], [330, 120], [360, 300], [180, 330]]")
	small = placed(small, "river", "stream", "[[800, 1050], [520, 700], [480, 480], [300, 280]]", "meander", "0",
		"width", "14")
	e := started(on("cpu"), small, nil)
	defer e.Close()
	check(e.Advance(forever, 1))
	bare := laidOn(testbed.Must(e.Snapshot("water")))
	rapid.Check(t, func(t *rapid.T) {
		r := anyEarthworks(t, small, 0, 1000)
		t.Log(r.Objects())
		revise(e, r, nil)
		checkWorks(t, e, bare)
	})
}

func TestAnyWorksKeepTheirPromisesOnCellsFinerThanTheSurvey(t *testing.T) {
	t.Parallel()
	base := with(golden("version1-alpine"), "terrain.size", "900", "terrain.extent", "4000")
	base = placed(base, "river", "stream", "[[2600, 2900], [2100, 2100], [1700, 1900], [1300, 1280]]", "meander", "0",
		"width", "6")
	e := started(on("cpu"), base, nil)
	defer e.Close()
	check(e.Advance(forever, 1))
	bare := laidOn(testbed.Must(e.Snapshot("water")))
	rapid.Check(t, func(t *rapid.T) {
		r := anyEarthworks(t, base, 1500, 1000)
		t.Log(r.Objects())
		check(e.Restore(forever, testbed.Must(e.Moment().Revised(r, nil))))
		checkWorks(t, e, bare)
	})
}
