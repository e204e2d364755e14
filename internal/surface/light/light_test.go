package light

import (
	"math"
	"testing"

	"github.com/gully/gully/internal/grid"
)

// gridOf has x and y in metres from its middle cell.
func gridOf(width, height int, cellSize float64, f func(x, y float64) float64) grid.Map {
	m := grid.Map{Width: width, Height: height, CellSize: cellSize, Values: make([]float32, width*height)}
	for i := range m.Values {
		m.Values[i] = float32(f(float64(i%width-width/2)*cellSize, float64(i/width-height/2)*cellSize))
	}
	return m
}

func tan(degrees float64) float64 { return math.Tan(degrees * math.Pi / 180) }

func TestTheOpenSkyHasItsClosedForm(t *testing.T) {
	cos := math.Cos(35 * math.Pi / 180)
	for name, c := range map[string]struct {
		ground func(x, y float64) float64
		want   float64
	}{
		"plain": {func(_, _ float64) float64 { return 7 }, 1},
		"peak":  {func(x, y float64) float64 { return -math.Hypot(x, y) }, 1},
		"pit":   {func(x, y float64) float64 { return tan(35) * math.Hypot(x, y) }, cos * cos},
		"slope": {func(x, y float64) float64 { return tan(35) * (0.6*x + 0.8*y) }, (1 + cos) / 2},
	} {
		sky := make([]float32, 65)
		OpenSky(sky, gridOf(65, 65, 3, c.ground), 32, 1, 2)
		if math.Abs(float64(sky[32])-c.want) > 1e-4 {
			t.Errorf("on a %s, %.5f of the sky is open, want %.5f", name, sky[32], c.want)
		}
	}
}

func TestAPenumbraLiesBetweenTheShadowsOfTheSunsEdges(t *testing.T) {
	for _, height := range []float64{30, 120} {
		cliff, sunny := gridOf(600, 4, 1, func(x, _ float64) float64 { return height / 2 * (1 - math.Copysign(1, x+299.5)) }), make([]uint8, 600*4)
		CastShadows(t.Context(), sunny, cliff, -1, 0, 25, 1)
		dark, half, lit := height/tan(25+sunRadius), height/tan(25), height/tan(25-sunRadius)
		for x := 1; x < 600; x++ {
			got, at := sunny[600+x], float64(x)
			if at < dark && got > 0 || at > lit && got < 255 || x > 1 && got < sunny[600+x-1] ||
				math.Abs(at-half) < (lit-dark)/4 && (got < 25 || got > 230) {
				t.Fatalf("%d m from a cliff of %g m there is %d of the sun; the penumbra is from %.1f to %.1f m", x, height, got, dark, lit)
			}
		}
	}
}

func TestAHorizonIsTheSteepestSightThatIsOnTheMap(t *testing.T) {
	ground := gridOf(50, 12, 1, func(x, y float64) float64 { return math.Sin(x*x + 7*y) })
	row := func(y int) []float32 { return ground.Values[50*y:][:50] }
	var sights []Sight
	for n, east := range []int{1, 2, 5, 20, -3, 40, -30, 0, 70, -50, 9} {
		sights = append(sights, Sight{row(n + 1), east, 1 / float32(n+1)})
		horizon := make(Horizon, 50)
		horizon.Raise(row(0), sights)
		for x, got := range horizon {
			var want float32
			for _, s := range sights {
				if there := x + s.East; there >= 0 && there < 50 {
					want = max(want, (s.Heights[there]-row(0)[x])*s.PerMetre)
				}
			}
			if got != want {
				t.Fatalf("with %d sights, cell %d has %g and not %g", n+1, x, got, want)
			}
		}
	}
}
