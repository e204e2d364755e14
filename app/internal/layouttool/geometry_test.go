package layouttool

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/sim"
)

func places(numbers ...float64) (points []sim.Point) {
	for pair := range slices.Chunk(numbers, 2) {
		points = append(points, sim.Point{East: pair[0], South: pair[1]})
	}
	return points
}

func TestTurningIsClockwiseFromAbove(t *testing.T) {
	got := turned(places(10, 0, 20, 10), sim.Point{East: 10, South: 10}, 90, 2)
	if want := places(30, 10, 10, 30); !slices.Equal(got, want) {
		t.Errorf("north and east have turned to %v, want %v", got, want)
	}
}

func TestTurningAndScalingAnOutline(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		degrees := rapid.Float64Range(-360, 360).Draw(t, "degrees")
		factor := rapid.Float64Range(0.1, 10).Draw(t, "factor")
		centre := sim.Point{East: 500, South: -200}
		box := turned(footprint(stamp, centre, 300, 100, 0), centre, degrees, factor)
		if got := area(box) / (factor * factor); math.Abs(got-30000) > 10 {
			t.Fatalf("the area is %g", got)
		}
		if !encloses(box, around(centre, 140*factor, degrees+90)) || encloses(box, around(centre, 60*factor, degrees)) {
			t.Fatal("its long side does not point the way that it was turned")
		}
	})
}

func TestANewPointMakesTheLeastDetour(t *testing.T) {
	bend := places(0, 0, 100, 0, 100, 100)
	for _, c := range []struct {
		at       sim.Point
		isClosed bool
		want     int
	}{
		{sim.Point{East: 50, South: -5}, false, 1}, {sim.Point{East: 110, South: 40}, false, 2},
		{sim.Point{East: -30}, false, 0}, {sim.Point{East: 100, South: 150}, false, 3},
		{sim.Point{East: 10, South: 30}, true, 3},
	} {
		if points, at := withPoint(bend, c.at, c.isClosed); at != c.want || points[at] != c.at {
			t.Errorf("%v has become point %d, want %d", c.at, at, c.want)
		}
	}
	crest := []sim.Point{{Height: 100, HasHeight: true}, {East: 100, Height: 500, HasHeight: true}}
	if got := inserted(crest, 1, sim.Point{East: 25})[1]; !got.HasHeight || got.Height != 200 {
		t.Errorf("a quarter of the way up the crest is %+v", got)
	}
}

func TestSteepStretchesAreThoseAboveTheGrade(t *testing.T) {
	var path []sim.Point
	for east := range 301 { // level, then falling by 20%, then rising by 5%
		x := float64(east)
		path = append(path, sim.Point{East: x, Height: -0.2*min(max(x-100, 0), 100) + 0.05*max(x-200, 0)})
	}
	if got := slices.Concat(steepStretches(path, 0.12, 10)...); got[0].East != 100 || got[len(got)-1].East != 200 {
		t.Errorf("it is steep from %g to %g m", got[0].East, got[len(got)-1].East)
	}
}
