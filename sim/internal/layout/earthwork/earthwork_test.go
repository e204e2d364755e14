package earthwork

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/sim/internal/layout"
	"github.com/gully/gully/sim/internal/param"
)

// At the least cost, the weighted misses up to any station add up to a pull, which only a limit that is reached holds.
func TestAFitMeetsTheConditionsOfAnOptimum(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		count := rapid.IntRange(1, 60).Draw(t, "count")
		targets := rapid.SliceOfN(rapid.Float64Range(-50, 50), count, count).Draw(t, "targets")
		weights := rapid.SliceOfN(rapid.SampledFrom([]float64{1, 0.001, 1e4}), count, count).Draw(t, "weights")
		rises := rapid.SliceOfN(rapid.SampledFrom([]float64{0, 0.5, 3, 20}), count-1, count-1).Draw(t, "rises")
		heights := Fit(targets, weights, rises)
		var pull float64
		for i, height := range heights {
			pull += weights[i] * (height - targets[i])
			if i == len(rises) {
				break
			}
			step := heights[i+1] - height
			isHeld := math.Abs(step-math.Copysign(rises[i], pull)) < 1e-6
			if math.Abs(step) > rises[i]+1e-9 || math.Abs(pull) > 1e-4 && !isHeld {
				t.Fatalf("after station %d the step is %g of %g, under a pull of %g", i, step, rises[i], pull)
			}
		}
		if math.Abs(pull) > 1e-4 {
			t.Fatalf("a pull of %g is left", pull)
		}
	})
}

func mountains(side int, metres float64, workers *pool.Pool) Survey {
	g := layout.Grid{Width: side, Height: side, Size: layout.Point{East: metres, South: metres}, Pool: workers}
	heights := make([]float32, side*side)
	for i := range heights {
		at := g.Centre(i%side, i/side)
		heights[i] = float32(300 + 130*math.Sin(at.East/260)*math.Cos(at.South/330) + 12*math.Sin(at.East/31+at.South/43))
	}
	return Survey{Grid: g, Heights: heights, Sea: math.Inf(-1)}
}

// scattered returns pads and roads in turn, of which a road has some points that are up to a stride apart.
func scattered(seed uint64, count, points int, metres, stride float64) (objects []layout.Object) {
	random := rand.New(rand.NewPCG(seed, 0))
	for n := range count {
		o := layout.Object{Name: fmt.Sprint(n), Kind: []*layout.Kind{layout.Road, layout.Pad}[n%2]}
		o.Values = param.Defaults(o.Kind.Params)
		o.Values["bank_angle"] = 25 + 25*random.Float64()
		at := layout.Point{East: random.Float64(), South: random.Float64()}.Times(metres)
		for i := 0; o.Kind == layout.Pad && i < 5; i++ {
			o.Knots = append(o.Knots, layout.Knot{Point: at.Add(layout.Point{East: 60}.Turned(float64(72 * i)))})
		}
		for i := 0; o.Kind == layout.Road && i < points; i++ {
			o.Knots = append(o.Knots, layout.Knot{Point: at})
			at = at.Add(layout.Point{East: stride}.Turned(360 * random.Float64()))
			at = layout.Point{East: math.Mod(at.East+9*metres, metres), South: math.Mod(at.South+9*metres, metres)}
		}
		objects = append(objects, o)
	}
	return objects
}

func TestLeavingPiecesOutChangesNoHeight(t *testing.T) {
	compareWithEveryPiece(t, 100, 0.001, 0.001)
}

// A patch is tried at its middle alone, so a crease between two banks can be further off.
func TestPatchesAreNearlyExact(t *testing.T) {
	compareWithEveryPiece(t, 260, 0.5, 0.02)
}

// compareWithEveryPiece lays works on cells of 600 m over side, and takes the greatest and the RMS error in metres.
func compareWithEveryPiece(t *testing.T, side int, greatest, usual float64) {
	workers := pool.New(1)
	defer workers.Close()
	survey, fine := mountains(64, 600, workers), mountains(side, 600, workers)
	for seed := range uint64(600 / side) {
		p := New(scattered(seed, 3, 3, 600, 200), survey)
		m := Maps{Grid: fine.Grid, Heights: slices.Clone(fine.Heights)}
		l := p.newLaying(m, p.works...)
		l.layAll()
		quick := slices.Clone(m.Heights)

		copy(m.Heights, fine.Heights)
		g, whole := grader{laying: l}, block{side: side}
		g.layCells(whole, g.gather(whole), nil)
		var squares float64
		for i, want := range m.Heights {
			off := math.Abs(float64(quick[i] - want))
			if squares += off * off; off > greatest {
				t.Fatalf("cell %d is %g m, and %g m with every piece", i, quick[i], want)
			}
		}
		if rms := math.Sqrt(squares) / float64(side); rms > usual {
			t.Errorf("the heights are off by %g m RMS", rms)
		}
	}
}

// BenchmarkWorks takes mountains of 4 km. Its roads take no heed of them, so their cuttings are deep.
func BenchmarkWorks(b *testing.B) {
	workers := pool.New(2)
	defer workers.Close()
	survey := mountains(512, 4000, workers)
	for name, objects := range map[string][]layout.Object{
		"40": scattered(1, 40, 5, 4000, 300), "2000": scattered(1, 2000, 95, 4000, 300),
	} {
		b.Run(name+"/plan", func(b *testing.B) {
			for b.Loop() {
				New(objects, survey)
			}
		})
		for _, side := range []int{512, 4033} {
			b.Run(fmt.Sprint(name, "/lay/", side), func(b *testing.B) {
				p, ground := New(objects, survey), mountains(side, 4000, workers)
				m := Maps{Grid: ground.Grid, Heights: slices.Clone(ground.Heights)}
				for b.Loop() {
					copy(m.Heights, ground.Heights)
					p.Lay(m)
				}
			})
		}
	}
}
