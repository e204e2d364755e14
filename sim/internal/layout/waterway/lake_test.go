package waterway

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/layout"
	"github.com/gully/gully/sim/internal/param"
)

func TestALakeIsLevelAndHeldWhereverItLies(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		between := func(name string, low, high int) float64 { return float64(rapid.IntRange(low, high).Draw(t, name)) }
		east, south, level := between("east", 0, side), between("south", 0, side), between("height", 70, 140)
		var places []float64
		count := between("points", 3, 9)
		for i := range int(count) {
			sin, cos := math.Sincos(float64(i) * 2 * math.Pi / count)
			radius := between("radius", 100, 400)
			places = append(places, east+radius*cos, south+radius*sin)
		}
		o := object(layout.Lake, "tarn", param.Values{"height": level, "rounded": between("rounded", 0, 1)}, places...)
		p := planned(hills, rapid.SampledFrom([]float64{noSea, 65}).Draw(t, "sea"), o)
		m := laid(p, hills, rapid.IntRange(64, 300).Draw(t, "cells"))
		m.checkLevel(t, p.Lakes[0], level)
		m.checkHeld(t, 0)
		m.checkNoWall(t, 2)
	})
}

func TestALakeShelvesToItsDepth(t *testing.T) {
	p := planned(hills, noSea, pond("tarn", param.Values{"height": 100, "depth": 22}, 1000, 1000, 200))
	m := laid(p, hills, 1100) // which is fine enough to be interpolated
	m.checkLevel(t, p.Lakes[0], 100)
	m.checkHeld(t, 0)
	within(t, "the greatest depth", float64(slices.Max(m.water)), 21.99, 22.01)
	within(t, "the depth at the shore", float64(m.water[m.cellOf(layout.Point{East: 1196, South: 1000})]), 0.001, 1.5)
	bed, surface, _ := p.At(layout.Point{East: 1000, South: 1000})
	within(t, "the bed by At", bed, 77.99, 78.01)
	within(t, "the surface by At", surface, 100, 100)
}

func TestAnAutomaticLakeLiesAtItsLowShore(t *testing.T) {
	// On the incline, 15% of a circle lies more than cos(27°) of its radius east of its centre.
	want := incline(1000+300*math.Cos(0.15*math.Pi), 0)
	within(t, "the height", planned(incline, noSea, pond("tarn", nil, 1000, 1000, 300)).Values()["tarn.height"], want-1, want+1)
}

func TestOverlappingLakesHaveTheLaterHeight(t *testing.T) {
	p := planned(hills, noSea, pond("first", param.Values{"height": 90}, 800, 1000, 200),
		pond("second", param.Values{"height": 105}, 1100, 1000, 200), pond("third", nil, 1300, 1200, 150))
	hasNote(t, p.Notes(), "first overlaps second")
	m := laid(p, hills, 300)
	for _, l := range p.Lakes {
		m.checkLevel(t, l, 105)
	}
	m.checkHeld(t, 0)
}

func TestALakeAndTheSea(t *testing.T) {
	const sea = 70
	p := planned(incline, sea, pond("sunk", param.Values{"height": 40}, 1300, 500, 150),
		pond("perched", param.Values{"height": 76}, 1550, 1400, 150))
	hasNote(t, p.Notes(), "sunk is set below the sea")
	hasNote(t, p.Notes(), "perched is shallower")
	m := laid(p, incline, 300)
	m.checkLevel(t, p.Lakes[0], sea)
	m.checkLevel(t, p.Lakes[1], 76)
	m.checkHeld(t, 0)
	within(t, "the bed of the higher", float64(m.heights[m.cellOf(layout.Point{East: 1550, South: 1400})]), sea+0.01, sea+1)
}

func TestALakeInAWiderHollowHasNoMoat(t *testing.T) {
	bowl := func(east, south float64) float64 { return min(math.Hypot(east-1000, south-1000)/4, 150) }
	m := laid(planned(bowl, noSea, pond("tarn", param.Values{"height": 90}, 1000, 1000, 200)), bowl, 200)
	for cell, height := range m.heights {
		if m.water[cell] == 0 {
			within(t, "dry ground", float64(height), 90, 150)
		}
	}
}

func TestOtherWaterGivesWayToALake(t *testing.T) {
	p := planned(incline, noSea, pond("tarn", param.Values{"height": 100}, 1000, 1000, 200))
	m := sampled(incline, 200, noSea)
	for cell := range m.water {
		m.water[cell] = 0.5
	}
	p.Lay(m.Grid, m.heights, m.water, nil)
	m.checkLevel(t, p.Lakes[0], 100)
	within(t, "the water on the shore", float64(m.water[m.cellOf(layout.Point{East: 795, South: 1000})]), 0, 0)
	within(t, "the water far off", float64(m.water[0]), 0.5, 0.5)
}

func mapOf(f ground, cells int) grid.Map {
	return grid.Map{Width: cells, Height: cells, CellSize: side / float64(cells), Values: sampled(f, cells, noSea).heights}
}

// crater has a cone of 1 in 5 for its inside, within a rim that is 80 m high and 400 m from (900, 1100).
func crater(east, south float64) float64 {
	out := math.Hypot(east-900, south-1100)
	return min(out/5, 80-(out-400)/10)
}

func TestAHollowIsFilledToWhereItSpills(t *testing.T) {
	notched := func(width float64) ground {
		return func(east, south float64) float64 {
			if east > 900 && math.Abs(south-1100) < width/2 {
				return min(crater(east, south), 60)
			}
			return crater(east, south)
		}
	}
	drained := func(east, south float64) float64 {
		if east > 900 && math.Abs(south-1100) < 12 {
			return (900 - east) / 100
		}
		return crater(east, south)
	}
	for name, c := range map[string]struct {
		ground      ground
		cells       int
		east, level float64
	}{
		"at its bottom":  {crater, 256, 900, 80},
		"on a large map": {crater, 1000, 700, 80},
		"from its side":  {notched(200), 256, 520, 60},
		"with a gorge":   {drained, 256, 800, 80},
	} {
		t.Run(name, func(t *testing.T) {
			h, err := FindHollow(mapOf(c.ground, c.cells), noSea, layout.Point{East: c.east, South: 1100})
			if err != nil {
				t.Fatal(err)
			}
			within(t, "the level", h.Level, c.level-1, c.level+0.1)
			within(t, "the depth", h.Depth, c.level-2, c.level+4.1)
			within(t, "the points", float64(len(h.Outline)), 12, 40)
			for _, k := range h.Outline {
				within(t, "the radius", k.Distance(layout.Point{East: 900, South: 1100}), 5*h.Level-12, 5*h.Level+12)
			}
		})
	}
}

func TestAHollowsOutlineIsAlwaysALakes(t *testing.T) {
	m := mapOf(func(east, south float64) float64 {
		return hills(east, south) + 25*roughness(layout.Point{East: east, South: south}, layout.Point{}, 60)
	}, 128)
	found := 0
	for i := range 25 {
		at := layout.Point{East: float64(200 + i%5*400), South: float64(200 + i/5*400)}
		if h, err := FindHollow(m, noSea, at); err == nil {
			found++
			if _, err := layout.Lake.Tidy(h.Outline); err != nil || h.Depth <= 0 {
				t.Errorf("at %v the depth is %g, and the error %v", at, h.Depth, err)
			}
		}
	}
	within(t, "the hollows", float64(found), 10, 25)
}

func TestWhereThereIsNoHollowTheErrorSaysWhatToDo(t *testing.T) {
	valley := func(east, south float64) float64 { return incline(east, south) + math.Abs(south-1000)/3 }
	for words, at := range map[string]layout.Point{
		"no hollow": {East: 700, South: 1000}, "in the sea": {East: 1990, South: 1000},
		"not on the map": {East: -1}, "the map": {East: math.NaN()},
	} {
		_, err := FindHollow(mapOf(valley, 128), 60, at)
		if err == nil || !strings.Contains(err.Error(), words) || !strings.Contains(err.Error(), "draw the lake's shore") {
			t.Errorf("at %v the error is %v", at, err)
		}
	}
}
