package waterway

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/sim/internal/layout"
	"github.com/gully/gully/sim/internal/param"
)

func TestARiverNeverRisesOnAnyGrid(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var places []float64
		for i := range rapid.IntRange(2, 6).Draw(t, "points") {
			places = append(places, float64(400*i+rapid.IntRange(-200, 100).Draw(t, "east")),
				float64(rapid.IntRange(-100, side+100).Draw(t, "south")))
		}
		values := param.Values{
			"width":   rapid.SampledFrom([]float64{0.5, 4, 20, 90}).Draw(t, "width"),
			"depth":   rapid.SampledFrom([]float64{0.1, 2, 9}).Draw(t, "depth"),
			"meander": rapid.SampledFrom([]float64{0, 0.3, 1}).Draw(t, "meander"),
		}
		sea := rapid.SampledFrom([]float64{noSea, 60}).Draw(t, "sea")
		p := planned(hills, sea, river("brook", values, places...))
		m := laid(p, hills, rapid.IntRange(100, 300).Draw(t, "cells"))
		m.checkFalls(t, (&canvas{cell: m.Step().East}).gradedLine(p.Rivers[0]), 0, true)
	})
}

func TestARiverWithoutMeandersFollowsTheDrawnCurve(t *testing.T) {
	o := river("brook", param.Values{"meander": 0, "width": 3}, 100, 300, 700, 900, 1100, 500, 1900, 1500)
	curve, _ := o.Path()
	for _, cells := range []int{128, 505} {
		laid(planned(hills, noSea, o), hills, cells).checkFalls(t, curve, 0, true)
	}
}

func TestTheDrawnLineOfAMeanderingRiverLiesOnItsFloor(t *testing.T) {
	o := river("brook", param.Values{"meander": 0.3}, 100, 300, 700, 900, 1100, 800, 1900, 1500)
	curve, _ := o.Path()
	m := laid(planned(hills, noSea, o), hills, 700)
	lowest, dry := math.Inf(1), 0
	for along := 0.0; along < curve.Length(); along += 2 {
		cell := m.cellOf(curve.At(curve.SpotAt(along)))
		if m.water[cell] == 0 {
			dry++
		}
		// The floor lies 0.4 m above the water, and rises a little away from it. It stays within half of the depth.
		within(t, "the floor", m.surfaceOf(cell), 0, lowest+1)
		lowest = min(lowest, m.surfaceOf(cell))
	}
	within(t, "the places where the river has left its drawn line", float64(dry), 50, 800)
}

func TestARiverHasItsWidthAndDepthAndStartsSmall(t *testing.T) {
	p := planned(incline, noSea, river("brook", param.Values{"width": 30, "depth": 3, "meander": 0}, 200, 1000, 1800, 1000))
	m := laid(p, incline, 1000)
	across := func(east float64) (width, depth float64) {
		for y := range m.Height {
			if water := float64(m.water[m.cellOf(layout.Point{East: east, South: m.Centre(0, y).South})]); water > 0 {
				width, depth = width+m.Step().South, max(depth, water)
			}
		}
		return width, depth
	}
	width, depth := across(1401)
	within(t, "the width", width, 26, 34)
	within(t, "the depth", depth, 2.999, 3.001)
	width, depth = across(211)
	within(t, "the width at the source", width, 1, 8)
	within(t, "the depth at the source", depth, 0.001, 0.2)
	bed, surface, wet := p.At(layout.Point{East: 1401, South: 1000})
	within(t, "the surface", surface, incline(1401, 0)-0.05, incline(1401, 0)+0.05)
	within(t, "the depth by At", surface-bed, 2.999, 3.001)
	if _, _, beside := p.At(layout.Point{East: 1401, South: 1020}); !wet || beside {
		t.Errorf("the middle is wet: %v, and the bank: %v", wet, beside)
	}
	m.checkHeld(t, 0.005)
}

func TestARiverCutsAGorgeAndIsNotCarriedOverAHollow(t *testing.T) {
	ridgeAndHollow := func(east, south float64) float64 {
		bump := func(middle float64) float64 { return math.Exp(-(east - middle) * (east - middle) / (120 * 120)) }
		return incline(east, south) + 90*bump(700) - 25*bump(1300)
	}
	p := planned(ridgeAndHollow, noSea, river("brook", nil, 100, 1000, 1900, 1100))
	r := p.Rivers[0]
	for i, at := range r.Line.Points {
		within(t, "the surface above the land", r.Surface[i]-ridgeAndHollow(at.East, at.South), -100, 1.5)
	}
	m := laid(p, ridgeAndHollow, 500)
	m.checkNoWall(t, 1.6)
	m.checkHeld(t, 0.02)
}

func TestAHairpinLeavesNoWall(t *testing.T) {
	steep := func(east, south float64) float64 { return 400 - east/10 - south/4 }
	p := planned(steep, noSea, river("brook", nil, 300, 800, 1200, 850, 1350, 950, 1200, 1050, 600, 1300))
	laid(p, steep, 600).checkNoWall(t, 1.6)
}

func TestARiverThatIsDrawnUphillIsCutDownhillWithANote(t *testing.T) {
	p := planned(incline, noSea, river("brook", nil, 1800, 1000, 300, 900))
	hasNote(t, p.Notes(), "drawn backwards")
	laid(p, incline, 256).checkFalls(t, p.Rivers[0].Line, 0, true)
	if notes := planned(incline, noSea, river("brook", nil, 300, 900, 1800, 1000)).Notes(); notes != nil {
		t.Errorf("one that is drawn downhill has the notes %q", notes)
	}
}

func TestRiversMeetAtOneLevel(t *testing.T) {
	for name, side := range map[string]layout.Object{
		"on the drawn line": river("side", param.Values{"width": 8, "depth": 5}, 300, 200, 900, 500, 1200, 1000),
		"short of it":       river("side", param.Values{"width": 8}, 300, 200, 900, 500, 1200, 980),
		"from below":        river("side", nil, 1700, 1800, 1200, 1000),
		"across":            river("side", nil, 900, 200, 1300, 1800),
	} {
		t.Run(name, func(t *testing.T) {
			p := planned(hills, noSea, side, river("main", param.Values{"meander": 0.8}, 100, 1000, 1900, 1000))
			m := laid(p, hills, 400)
			for _, r := range p.Rivers {
				m.checkFalls(t, r.Line, 0, true)
			}
			tributary, main := p.Rivers[0], p.Rivers[1]
			meets := false
			for i, at := range tributary.Line.Points {
				if spot, distance := main.Line.Nearest(at, 100); distance < 10 {
					within(t, "the step between them", tributary.Surface[i]-spot.Of(main.Surface), -0.1, 0.1)
					meets = true
				}
			}
			if !meets {
				t.Error("they do not meet")
			}
		})
	}
}

func TestARiverLeavesAndEntersLakesAndTheSeaAtTheirLevels(t *testing.T) {
	const sea = 62
	p := planned(incline, sea, pond("upper", param.Values{"height": 140}, 300, 1000, 150),
		pond("lower", param.Values{"height": 95}, 1000, 1000, 120), river("brook", nil, 420, 1000, 1000, 1020, 1950, 900))
	for _, cells := range []int{256, 700} {
		m := laid(p, incline, cells)
		m.checkLevel(t, p.Lakes[0], 140)
		m.checkLevel(t, p.Lakes[1], 95)
		line := p.Rivers[0].Line
		m.checkFalls(t, line, 0, false)
		m.checkFalls(t, layout.NewPath(line.Points[:len(line.Points)/4]), 0, true)
		m.checkFalls(t, line, 750, true)
		within(t, "the mouth", m.surfaceOf(m.cellOf(line.Points[len(line.Points)-1])), sea-rounding, sea+rounding)
		m.checkHeld(t, 0.02)
		m.checkNoWall(t, 1)
	}
	within(t, "the width at the outlet", p.Rivers[0].Widths[0], 18, 22)
}

func TestARiverStopsShortOfALakeThatItCannotClimbTo(t *testing.T) {
	high := pond("high", param.Values{"height": 140}, 300, 1000, 150)
	brook := river("brook", nil, 1500, 1000, 400, 1000)
	for _, objects := range [][]layout.Object{{high, brook}, {high, brook, pond("low", param.Values{"height": 70}, 1550, 1000, 100)}} {
		p := planned(incline, noSea, objects...)
		hasNote(t, p.Notes(), "cannot climb to lake high")
		m := laid(p, incline, 300)
		m.checkLevel(t, p.Lakes[0], 140)
		m.checkFalls(t, p.Rivers[0].Line, 0, false)
		m.checkHeld(t, 0.005)
	}
}

func TestARiverRunsOverTheEdgeOfAMapThatWraps(t *testing.T) {
	waves := func(east, south float64) float64 { return 100 + 30*math.Cos((east-1400)*2*math.Pi/side) }
	m := sampled(waves, 200, noSea)
	m.Wrap = true
	p := New([]layout.Object{river("brook", nil, 1500, 1000, 2400, 1200)}, m.Grid, m.heights, noSea)
	p.Lay(m.Grid, m.heights, m.water, nil)
	m.checkFalls(t, p.Rivers[0].Line, 0, true)
}

func TestTheFlowHasOneLineAlongARiver(t *testing.T) {
	const gathered = 1e6
	p := planned(incline, noSea, river("brook", param.Values{"width": 40, "meander": 0}, 100, 1005, 1900, 1005))
	m := sampled(incline, 200, noSea)
	flow := make([]float32, len(m.heights))
	for x := 100; x < 150; x++ { // the erosion's own river, a cell to the side
		flow[101*m.Width+x] = gathered
	}
	p.Lay(m.Grid, m.heights, m.water, flow)
	for x := 105; x < 185; x++ {
		if on, beside := flow[100*m.Width+x], flow[101*m.Width+x]; on != gathered || beside > side/4 {
			t.Fatalf("column %d has a flow of %g on the line, and %g beside it", x, on, beside)
		}
	}
}

func TestGuidingAgainAndAgainKeepsTheLevels(t *testing.T) {
	winding := param.Values{"meander": 0.3}
	n := NewNetwork([]layout.Object{pond("tarn", nil, 500, 1000, 200), river("brook", winding, 680, 1000, 1200, 1300, 1900, 1200),
		river("side", winding, 900, 200, 1200, 1300)}, layout.Point{East: side, South: side})
	for _, cells := range []int{64, 200} {
		m := sampled(hills, cells, noSea)
		var plans []*Plan
		for range 30 {
			plans = append(plans, n.Plan(m.Grid, m.heights, noSea))
			plans[len(plans)-1].Guide(m.Grid, m.heights)
		}
		early, last := plans[4], plans[len(plans)-1]
		within(t, "the lake's drift", last.Lakes[0].Level-early.Lakes[0].Level, -1, 1)
		for k, r := range last.Rivers {
			for i, level := range r.Surface {
				within(t, "the drift of "+r.Name, level-early.Rivers[k].Surface[i], -10, 10)
			}
		}
	}
}

func TestValleysAreTheSameOnAnyGridAndLeaveFarGroundAlone(t *testing.T) {
	objects := []layout.Object{river("brook", nil, 100, 300, 1900, 400)}
	small := sampled(hills, ValleyCells, noSea)
	v := NewNetwork(objects, small.Size).Valleys(small.Grid, small.heights, noSea)
	coarse, fine := sampled(hills, 200, noSea), sampled(hills, 600, noSea)
	before := slices.Clone(fine.heights)
	v.Carve(coarse.Grid, coarse.heights)
	v.Carve(fine.Grid, fine.heights)
	for cell, height := range coarse.heights { // each has the centre of a fine cell
		within(t, "the difference", float64(height-fine.heights[(cell/200*3+1)*600+cell%200*3+1]), -0.001, 0.001)
	}
	if half := len(before) / 2; !slices.Equal(before[half:], fine.heights[half:]) {
		t.Error("the far half has changed")
	}
	lowest := math.Inf(1)
	for east := 100.0; east < 1900; east += 10 {
		height := fine.Sample(fine.heights, layout.Point{East: east, South: 300 + (east-100)/18})
		within(t, "the floor", height, 0, lowest+2)
		lowest = min(lowest, height)
	}
}

func TestARiverThatEndsBehindARiseGetsAWayOut(t *testing.T) {
	rise := func(east, south float64) float64 {
		return incline(east, south) + 30*math.Exp(-(east-1250)*(east-1250)/(100*100))
	}
	m := sampled(rise, ValleyCells, noSea)
	n := NewNetwork([]layout.Object{river("brook", nil, 200, 1000, 1150, 1000)}, m.Size)
	n.Valleys(m.Grid, m.heights, noSea).Carve(m.Grid, m.heights)
	end := m.Sample(m.heights, layout.Point{East: 1150, South: 1000})
	for east := 1160.0; east < 1900; east += 10 {
		within(t, "the ground beyond the end", m.Sample(m.heights, layout.Point{East: east, South: 1000}), 0, end+0.5)
	}
}

func TestAnAutomaticLakeSinksToARiverThatRunsIntoIt(t *testing.T) {
	dip := func(east, south float64) float64 {
		return incline(east, south) - 50*math.Exp(-(east-900)*(east-900)/(150*150))
	}
	p := planned(dip, noSea, pond("tarn", nil, 1500, 1000, 150), river("brook", nil, 200, 1000, 1500, 1000))
	within(t, "the lake", p.Lakes[0].Level, dip(900, 0)-5, dip(900, 0))
}

func TestTheLengthOfRiversOnTheMapIsLimited(t *testing.T) {
	size := layout.Point{East: side, South: side}
	across := []layout.Object{river("brook", nil, -1e7, 1000, 1e7, 1000)}
	if err := CheckLength(slices.Repeat(across, 199), size); err != nil {
		t.Error(err)
	}
	err := CheckLength(slices.Repeat(across, 201), size)
	if err == nil || !strings.Contains(err.Error(), "402 km long in all, and the limit on this map is 400 km") {
		t.Errorf("the error is %v", err)
	}
}

func TestARiverThatComesBackToTheMapIsNoHigher(t *testing.T) {
	p := planned(hills, 60, river("brook", param.Values{"width": 90, "meander": 1},
		-8, 12, 467, 2100, 783, -78, 1199, 42, 1601, -60, 2000, 183))
	laid(p, hills, 129).checkFalls(t, p.Rivers[0].Line, 0, true)
}

func TestOddObjectsGiveFiniteHeights(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		place := rapid.SampledFrom([]float64{-1e8, -50, 0, 0.002, 700, 700.01, 1500, side, 1e5})
		var objects []layout.Object
		for range rapid.IntRange(1, 4).Draw(t, "objects") {
			kind := rapid.SampledFrom([]*layout.Kind{layout.River, layout.Lake}).Draw(t, "kind")
			values := param.Values{}
			for _, p := range kind.Params {
				if value := rapid.SampledFrom([]float64{p.Min, p.Max, p.Default}).Draw(t, p.Key); value != p.Default {
					values[p.Key] = value
				}
			}
			o := object(kind, "odd", values, rapid.SliceOfN(place, 8, 8).Draw(t, "places")[:rapid.SampledFrom([]int{4, 6, 8}).Draw(t, "count")]...)
			if knots, err := kind.Tidy(o.Knots); err == nil {
				o.Knots = knots
				objects = append(objects, o)
			}
		}
		sea := rapid.SampledFrom([]float64{noSea, 90, 1000}).Draw(t, "sea")
		m := sampled(hills, 40, sea)
		m.Wrap = rapid.Bool().Draw(t, "wrap")
		n := NewNetwork(objects, m.Size)
		n.Valleys(m.Grid, m.heights, sea).Carve(m.Grid, m.heights)
		n.Plan(m.Grid, m.heights, sea).Guide(m.Grid, m.heights)
		flow := make([]float32, len(m.heights))
		n.Plan(m.Grid, m.heights, sea).Lay(m.Grid, m.heights, m.water, flow)
		for cell, height := range m.heights {
			within(t, "a height", float64(height), -1e7, 1e7)
			within(t, "a depth", float64(m.water[cell]), 0, 1e7)
			within(t, "a flow", float64(flow[cell]), 0, 1e7)
		}
	})
}
