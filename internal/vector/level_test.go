package vector

import (
	"math"
	"os"
	"slices"
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// level is the guide's, which has no stages of its own.
func level() *sim.Recipe {
	const alpine = "../../sim/testdata/version1-alpine.toml" // in which a brook joins the river, and always will
	layout := parsed(string(testbed.Must(os.ReadFile("../../docs/recipes/level.toml"))))
	recipe := testbed.Must(parsed(string(testbed.Must(os.ReadFile(alpine)))).WithLayoutOf(layout))
	for _, key := range []string{"terrain.extent", "terrain.height_min", "terrain.height_max", "terrain.sea"} {
		recipe = testbed.Must(recipe.With(key, layout.Get(key)))
	}
	return recipe
}

func linesOf(points []sim.Point) (line []Point) {
	for _, p := range points {
		line = append(line, Point{East: p.East, South: p.South, Height: p.Height})
	}
	return line
}

func TestTheLevelsObjectsArePartOfItsNetwork(t *testing.T) {
	snapshot := eroded(t, level(), "terrain.size", "256")
	f := testbed.Must(Trace(t.Context(), snapshot))
	checkAll(t, f)
	if len(f.Lakes) != 1 || f.Lakes[0].Name != "lake" || f.Lakes[0].Level != snapshot.Lakes()[0].Level {
		t.Fatalf("the lakes are %v", f.Lakes)
	}
	for _, p := range f.Lakes[0].Rings[0] {
		if off := distanceTo(linesOf(snapshot.Lakes()[0].Shore), p.xy()); off > 0.05*f.land.CellSize {
			t.Fatalf("the shore is %.2f m from its outline at %v", off, p)
		}
	}
	drawn := linesOf(snapshot.Rivers()[0].Points)
	var reaches int
	for r := f.Rivers[f.Lakes[0].Into-1]; ; r = f.Rivers[r.Into-1] {
		reaches++
		isOff := func(p Point) bool { return distanceTo(drawn, p.xy()) > 0.01 }
		if r.Name != "river" || r.Width != 20 || slices.ContainsFunc(r.Points, isOff) {
			t.Fatalf("reach %d below the lake is %q, %g m wide, or off its line", reaches, r.Name, r.Width)
		}
		if r.End == InSea {
			break
		}
	}
	var beside float64
	for _, r := range f.Rivers {
		for i := 1; i < len(r.Points) && r.Name == ""; i++ {
			if distanceTo(drawn, r.Points[i].xy()) < 20 {
				beside += lengthOf(r.Points[i-1 : i+1])
			}
		}
	}
	if reaches < 2 || beside > 60*float64(reaches) {
		t.Errorf("it has %d reaches, and others run beside it for %.0f m", reaches, beside)
	}
	road := f.Roads[0]
	if len(f.Roads) != 1 || road.Name != "road" || math.Abs(lengthOf(road.Points)/snapshot.Roads()[0].Length-1) > 0.01 {
		t.Errorf("there are %d roads, and the first is %q and %.0f m long", len(f.Roads), road.Name,
			lengthOf(road.Points))
	}
}

func TestDrawnRiversJoinEachOtherAndRunOn(t *testing.T) {
	const recipe = `
terrain = { extent = 2000, size = 96, height_max = 40 }
palette = { streams = 0 }
stage = [{ process = "thermal" }]
object = [
	{ name = "hill", kind = "peak", points = [[1000, 0]], height = 300, width = 4000 },
	{ name = "brook", kind = "river", points = [[1400, 400], [1000, 1000]], width = 5 },
	{ name = "main", kind = "river", points = [[1000, 400], [1000, 1600]], width = 30 },
]`
	f := testbed.Must(Trace(t.Context(), eroded(t, parsed(recipe))))
	checkAll(t, f)
	var names []string
	r := f.Rivers[slices.IndexFunc(f.Rivers, func(r River) bool { return r.Name == "brook" })]
	for ; r.Into != 0; r = f.Rivers[r.Into-1] {
		names = append(names, r.Name)
	}
	if len(f.Rivers) != 4 || !slices.Equal(names, []string{"brook", "main"}) || r.Name != "" || r.Width < 30 {
		t.Errorf("of %d reaches, %q lead to %q, which is %g m wide", len(f.Rivers), names, r.Name, r.Width)
	}
}

// shareNear is how much of some rivers' length lies within a distance of others.
func shareNear(f, other *Features, metres float64) float64 {
	lines := newIndex[int](other.land)
	for _, line := range riverLines(other) {
		for i := 1; i < len(line); i++ {
			lines.add(line[i-1].xy(), line[i].xy(), 0)
		}
	}
	var near, all float64
	for _, line := range riverLines(f) {
		for i := 1; i < len(line); i++ {
			at, nearest := line[i].xy(), math.Inf(1)
			lines.eachNear(at, at, metres, func(s segment[int]) {
				_, distance := nearestOn(s.from, s.to, at)
				nearest = min(nearest, distance)
			})
			all += lengthOf(line[i-1 : i+1])
			if nearest <= metres {
				near += lengthOf(line[i-1 : i+1])
			}
		}
	}
	return near / all
}

func TestABuildHasItsPreviewsNetwork(t *testing.T) {
	names, size := []string{"hills"}, "1025"
	if isThorough {
		names, size = []string{"alpine", "canyon", "hills", "island", "level"}, "2017"
	}
	for _, name := range names {
		recipe := level()
		if name != "level" {
			recipe = testbed.Must(sim.Preset(name))
		}
		preview := testbed.Must(Trace(t.Context(), eroded(t, recipe, "terrain.size", "512")))
		build := testbed.Must(Trace(t.Context(), eroded(t, recipe, "terrain.size", size)))
		checkAll(t, preview)
		checkAll(t, build)
		within := 3 * preview.land.CellSize
		share := min(shareNear(preview, build, within), shareNear(build, preview, within))
		t.Logf("%s: %d and %d reaches, and %.0f%% of their length is shared", name, len(preview.Rivers),
			len(build.Rivers), 100*share)
		if share < 0.9 {
			t.Errorf("%s shares too little", name)
		}
	}
}
