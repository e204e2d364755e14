package sim_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// withScattered adds objects of some kinds in turn, all over a map of 10 km. Most are 400 to 1600 m across.
func withScattered(r *sim.Recipe, count int, kinds ...string) *sim.Recipe {
	random := rand.New(rand.NewPCG(1, 2))
	for n := range count {
		kind := kinds[n%len(kinds)]
		size := 400 + 1200*random.Float64()*random.Float64()
		east, south := 500+9000*random.Float64(), 500+9000*random.Float64()
		near := func(across, down float64) sim.Point {
			return sim.Point{
				East: east + size*(across+0.2*random.Float64()), South: south + size*(down+0.2*random.Float64()),
			}
		}
		if kind == "pad" || kind == "lake" {
			size /= 3
		}
		points := []sim.Point{near(-0.4, -0.4), near(0.4, -0.4), near(0.4, 0.4), near(-0.4, 0.4)}
		var pairs []string
		if slices.Contains([]string{"peak", "stamp", "ridge"}, kind) {
			pairs = []string{"width", fmt.Sprint(size), "seed", fmt.Sprint(n)}
		}
		switch kind {
		case "peak", "stamp":
			points = points[:1]
		case "ridge", "road", "river":
			points = []sim.Point{near(-0.8, -0.3), near(0, 0), near(0.8, 0.2)}
		}
		var err error
		r, _, err = r.AddObject(kind, "", points, pairs...)
		check(err)
	}
	return r
}

var (
	landformKinds = []string{"peak", "ridge", "plateau", "basin", "stamp"}
	allKinds      = append(slices.Clip(landformKinds), "pad", "road", "river", "lake", "region")
)

// BenchmarkBuildWithObjects builds the default preset at 4033², or with -short at 2017², without objects and with 200.
func BenchmarkBuildWithObjects(b *testing.B) {
	plain := with(sim.DefaultRecipe(), "terrain.size", "4033")
	if testing.Short() {
		plain = with(plain, "terrain.size", "2017")
	}
	build := func(r *sim.Recipe) float64 {
		start := time.Now()
		e := started(on("cpu"), r, nil)
		defer e.Close()
		check(e.Advance(forever, 1))
		testbed.Must(e.Snapshot())
		return time.Since(start).Seconds()
	}
	for _, mix := range []struct {
		name  string
		kinds []string
	}{{"all", allKinds}, {"landforms", landformKinds}} {
		b.Run(mix.name, func(b *testing.B) {
			composed := withScattered(plain, 200, mix.kinds...)
			var without, among float64
			for b.Loop() {
				without += build(plain)
				among += build(composed)
			}
			b.ReportMetric(without/float64(b.N), "s-without")
			b.ReportMetric(among/float64(b.N), "s-with")
			b.ReportMetric(among/without, "ratio")
		})
	}
}

// BenchmarkMoveALandform is the engine's part of a frame of a drag at 512²: from a changed recipe to its first sketch.
func BenchmarkMoveALandform(b *testing.B) {
	for _, others := range []int{0, 200} {
		b.Run(fmt.Sprint("among-", others), func(b *testing.B) {
			r := withObject(withScattered(sim.DefaultRecipe(), others, allKinds...), "peak", "massif",
				"[[3000, 3000]]", "width", "2500")
			e := started(on("cpu"), r, nil)
			defer e.Close()
			for n := 0; b.Loop(); n++ {
				check(e.Start(with(r, "massif.points", fmt.Sprintf("[[%d, 3000]]", 3001+n%500)), nil))
				testbed.Must(e.Sketch(512))
			}
		})
	}
}
