package brush

import (
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// land is 1,280 m by 640 m. x and y are metres from its north-west corner.
func land(height func(x, y float64) float64) Ground {
	g := Ground{Width: 128, Height: 64, CellSize: 10, Values: make([]float32, 128*64)}
	for i := range g.Values {
		g.Values[i] = float32(height(float64(i%128)*10+5, float64(i/128)*10+5))
	}
	return g
}

func incline(x, y float64) float64 { return 0.3*x + 0.4*y }

func dabsOf(p *Path) (dabs []sim.Dab) {
	for part := range p.Parts {
		dabs = append(dabs, part.Dabs...)
	}
	return dabs
}

func TestEveryToolHasABrush(t *testing.T) {
	for _, b := range All() {
		if b.Title == "" || b.Hint == "" || b.Radius < MinRadius || b.Strength == 0 || b.Inverted().Inverted() != *b {
			t.Errorf("the brush is %+v", b)
		}
	}
}

func TestAPlaneIsMeasuredExactly(t *testing.T) {
	g := land(incline)
	rapid.Check(t, func(t *rapid.T) {
		p := Point{rapid.Float64Range(0, 1).Draw(t, "east"), rapid.Float64Range(0, 1).Draw(t, "south")}
		if got, want := g.Slope(p), math.Atan(0.5)*180/math.Pi; math.Abs(got-want) > 1e-3 {
			t.Errorf("the slope is %g°, want %g", got, want)
		}
		if p = g.clamp(p); math.Abs(g.HeightAt(p)-incline(1280*p.East, 640*p.South)) > 1e-3 {
			t.Errorf("the height is %g m", g.HeightAt(p))
		}
	})
}

func TestDabsAreEvenAtAnySpeed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		from, to := Point{0.1, 0.1}, Point{0.4, 0.9} // 384 m east and 512 m south: 640 m
		p := Begin(Brush{Tool: "raise", Radius: 0.06}, land(incline), from)
		for share := 0.0; share < 1; share += rapid.Float64Range(0.001, 1).Draw(t, "move") {
			p.MoveTo(from.Toward(to, share))
		}
		p.MoveTo(to)
		dabs := dabsOf(p)
		if len(dabs) != 34 {
			t.Fatalf("there are %d dabs, 19.2 m apart", len(dabs))
		}
		for n, dab := range dabs {
			want := from.Toward(to, float64(n)*19.2/640)
			if math.Hypot(dab.East-want.East, dab.South-want.South) > 1e-9 {
				t.Fatalf("dab %d is at %v, want %v", n, dab, want)
			}
		}
	})
}

func TestHoldingStillWorksAtOneRate(t *testing.T) {
	for tool, want := range map[string]int{"raise": 20, "erode": 20, "lock": 1, "spring": 1} {
		for _, tick := range []time.Duration{10 * time.Millisecond, 100 * time.Millisecond} {
			p := Begin(Brush{Tool: tool, Radius: 0.1}, land(incline), Point{0.5, 0.5})
			for range 2 * time.Second / tick {
				p.Hold(tick)
			}
			if got := len(dabsOf(p)); got != want {
				t.Errorf("%s makes %d dabs in 2 s of ticks of %v, want %d", tool, got, tick, want)
			}
		}
	}
}

func TestFlattenHoldsItsHeightAndThenRamps(t *testing.T) {
	b, g := Brush{Tool: "flatten", Radius: 0.04}, land(incline)
	p := Begin(b, g, Point{0.25, 0.5})
	p.MoveTo(Point{0.5, 0.5})
	for _, dab := range dabsOf(p) {
		if dab.Height != incline(320, 320) {
			t.Fatalf("a dab works towards %g m", dab.Height)
		}
	}
	ramp := dabsOf(Line(b, g, p, Point{0.75, 0.5}))
	for n, dab := range ramp {
		if want := 224 + 192*float64(n)/25; len(ramp) != 26 || math.Abs(dab.Height-want) > 1e-3 {
			t.Fatalf("dab %d of %d works towards %g m, want %g", n, len(ramp), dab.Height, want)
		}
	}
}

func TestARoadClimbsTheHillButNotTheBumps(t *testing.T) {
	g := land(func(x, _ float64) float64 { return 0.1*x + 10*math.Sin(x/10) })
	p := Begin(Brush{Tool: "flatten", Radius: 0.02, Follow: true}, g, Point{0.1, 0.5})
	p.MoveTo(Point{0.9, 0.5})
	dabs := dabsOf(p)
	for n := 20; n < len(dabs); n++ {
		grade := (dabs[n].Height - dabs[n-1].Height) / 6.4
		if math.Abs(grade-0.1) > 0.03 || math.Abs(dabs[n].Height-128*dabs[n].East) > 1 {
			t.Fatalf("at %g the road is at %g m, with a grade of %g", dabs[n].East, dabs[n].Height, grade)
		}
	}
}

func TestARoadLiesOnAnEvenSlopeFromEndToEnd(t *testing.T) {
	g := land(func(x, _ float64) float64 { return 0.4 * x })
	for _, way := range [][2]Point{{{0.1, 0.5}, {0.9, 0.5}}, {{0.9, 0.5}, {0.1, 0.5}}} {
		p := Begin(Brush{Tool: "flatten", Radius: 0.001, Follow: true}, g, way[0])
		p.MoveTo(way[1])
		p.End()
		dabs := dabsOf(p)
		if end := dabs[len(dabs)-1]; math.Abs(end.East-way[1].East) > 0.001 {
			t.Errorf("the road ends at %g, and the pointer at %g", end.East, way[1].East)
		}
		for _, dab := range dabs {
			if want := g.HeightAt(Point{dab.East, dab.South}); math.Abs(dab.Height-want) > 0.01 {
				t.Fatalf("at %g the road is at %g m, and the ground at %g m", dab.East, dab.Height, want)
			}
		}
	}
}

func TestALockedRoadStaysLevelInARun(t *testing.T) {
	g, engine := land(incline), testbed.Must(sim.NewEngine(sim.Options{Backend: "cpu"}))
	defer engine.Close()
	testbed.Must(0, engine.Start(testbed.Must(sim.ParseRecipe([]byte(testbed.Cycle))), new(sim.Heightmap(g))))
	p := Begin(Brush{Tool: "flatten", Radius: 0.04, Strength: 1, Falloff: 0.5, Locks: true}, g, Point{0.25, 0.5})
	p.MoveTo(Point{0.75, 0.5})
	for part := range p.Parts {
		testbed.Must(0, engine.Paint(part))
	}
	testbed.Must(0, engine.Advance(t.Context(), 1))
	eroded := Ground(testbed.Must(engine.Snapshot()).Heightmap())
	for east := 0.25; east < 0.75; east += 0.05 {
		if got := eroded.HeightAt(Point{east, 0.5}); math.Abs(got-incline(320, 320)) > 0.01 {
			t.Errorf("at %g the road is at %g m", east, got)
		}
	}
}
