package layout

import (
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/pool"
)

func points(least, most int) *rapid.Generator[[]Point] {
	return rapid.SliceOfNDistinct(rapid.Custom(func(t *rapid.T) Point {
		return Point{float64(rapid.IntRange(-20, 120).Draw(t, "east")), float64(rapid.IntRange(-20, 120).Draw(t, "south"))}
	}), least, most, func(p Point) Point { return p })
}

func TestTheIndexFindsWhatTryingEverySegmentDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		path, to := NewPath(points(2, 70).Draw(t, "path")), points(1, 1).Draw(t, "to")[0]
		want := math.Inf(1)
		for i, b := range path.Points[1:] {
			for n := range 2001 {
				want = min(want, path.Points[i].Towards(b, float64(n)/2000).Distance(to))
			}
		}
		spot, got := path.Nearest(to, 1000)
		if got > want+1e-9 || got < want-0.05 || math.Abs(path.At(spot).Distance(to)-got) > 1e-9 {
			t.Fatalf("the distance is %g, want %g", got, want)
		}
	})
}

func TestASimplifiedPathStaysNearAllThePoints(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		curve, _ := Curve(points(3, 12).Draw(t, "points"), rapid.Bool().Draw(t, "closed"))
		tolerance := rapid.Float64Range(0.01, 5).Draw(t, "tolerance")
		simple := NewPath(curve).Simplified(tolerance)
		for _, at := range curve {
			if _, distance := simple.Nearest(at, math.Inf(1)); distance > tolerance+1e-9 {
				t.Fatalf("%v lies %g away", at, distance)
			}
		}
	})
	if line := NewPath([]Point{{0, 0}, {1, 0.1}, {2, 0}, {5, 0}}).Simplified(0.2); len(line.Points) != 2 {
		t.Errorf("a line that is nearly straight has the points %v", line.Points)
	}
}

func TestACurveGoesThroughItsPoints(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		given := points(3, 12).Draw(t, "points")
		curve, knots := Curve(given, rapid.Bool().Draw(t, "closed"))
		for i, at := range knots {
			if curve[at] != given[i%len(given)] {
				t.Fatalf("point %d is at %v", i, curve[at])
			}
		}
	})
}

func TestACurveThroughPointsOnACircleIsThatCircle(t *testing.T) {
	var given []Point
	for n := range 12 {
		given = append(given, Point{East: 100}.Turned(30*float64(n)))
	}
	curve, _ := Curve(given, true)
	path := NewPath(curve)
	if length, area := path.Length()/(200*math.Pi), path.Area()/(1e4*math.Pi); math.Abs(length-1) > 0.003 || math.Abs(area-1) > 0.005 {
		t.Errorf("it has %g of the circle's length and %g of its area", length, area)
	}
}

func TestACoverHasTheAreaOfItsOutlineAtAnySizeAndAcrossASeam(t *testing.T) {
	workers := pool.New(2)
	defer workers.Close()
	for _, cells := range []int{100, 333} {
		for _, shift := range []float64{0, 600} {
			region := Object{Kind: Region, Values: map[string]float64{"feather": 20}}
			for _, p := range []Point{{200, 100}, {800, 100}, {200, 400}} {
				region.Knots = append(region.Knots, Knot{Point: p.Add(Point{shift, shift / 2})})
			}
			g := Grid{Width: cells, Height: cells / 2, Size: Point{1000, 500}, Wrap: true, Pool: workers}
			var area float64
			for _, white := range region.Cover(g) {
				area += float64(white) * g.Step().East * g.Step().South
			}
			if math.Abs(area/90000-1) > 0.005 {
				t.Errorf("%d cells, moved %g m: %g m², want 90000", cells, shift, area)
			}
		}
	}
}

func TestOutlinesThatEncloseNoOneAreaAreRefused(t *testing.T) {
	for words, given := range map[string][]Point{
		"from point 1 to 2 meets that from 3 to 4": {{0, 0}, {9, 9}, {9, 0}, {0, 9}},
		"one line":     {{0, 0}, {5, 5}, {9, 9}},
		"three points": {{0, 0}, {5, 5}, {5, 5}, {0, 0}},
		"out of range": {{0, 0}, {math.NaN(), 5}, {9, 0}},
	} {
		var knots []Knot
		for _, p := range given {
			knots = append(knots, Knot{Point: p})
		}
		if _, err := Pad.Tidy(knots); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%v gives %v, want %q", given, err, words)
		}
	}
}
