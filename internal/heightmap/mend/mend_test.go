package mend

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/pool"
)

func sampled(width, height int, f func(x, y float64) float64) []float32 {
	values := make([]float32, width*height)
	for i := range values {
		values[i] = float32(f(float64(i%width), float64(i/width)))
	}
	return values
}

func poolOf(t testing.TB, threads int) *pool.Pool {
	workers := pool.New(threads)
	t.Cleanup(workers.Close)
	return workers
}

func worst(a, b []float32) (most float64) {
	for i := range a {
		most = max(most, math.Abs(float64(a[i]-b[i])))
	}
	return most
}

// A plane and a saddle both solve Laplace's equation.
func TestALargeHoleIsFilledWithTheHarmonicSurface(t *testing.T) {
	const width, height = 301, 260
	surface := func(x, y float64) float64 { return 2000 + 3*x - 2*y + ((x-99)*(x-99)-(y-140)*(y-140))/50 }
	values := sampled(width, height, func(x, y float64) float64 {
		if math.Hypot(x-160, y-120) < 110 {
			return math.NaN()
		}
		return surface(x, y)
	})
	Fill(values, width, poolOf(t, 2))
	if most := worst(values, sampled(width, height, surface)); !(most < 0.02) {
		t.Errorf("it is out by %g m", most)
	}
}

func TestFillingLeavesNoPitOrSpike(t *testing.T) {
	workers := poolOf(t, 1)
	rapid.Check(t, func(t *rapid.T) {
		width, height := rapid.IntRange(1, 90).Draw(t, "width"), rapid.IntRange(1, 90).Draw(t, "height")
		share, size := rapid.Float64Range(-1, 1).Draw(t, "share"), rapid.Float64Range(0.5, 40).Draw(t, "size")
		before := sampled(width, height, func(x, y float64) float64 {
			if x+y > 0 && math.Sin(x/size+y/7)*math.Cos(y/size) < share {
				return math.NaN()
			}
			return 1000 + 100*math.Sin(x*y)
		})
		values := slices.Clone(before)
		Fill(values, width, workers)
		cells := terraces{width: width, height: height}
		for i, value := range values {
			low, high := float32(math.Inf(1)), float32(math.Inf(-1))
			for _, j := range cells.around(i%width, i/width) {
				if j != i {
					low, high = min(low, values[j]), max(high, values[j])
				}
			}
			if was := before[i]; was == was && value != was || was != was && !(value > low-0.01 && value < high+0.01) {
				t.Fatalf("cell %d went from %g to %g, beside %g to %g", i, was, value, low, high)
			}
		}
	})
}

func TestSmoothingRestoresSlopes(t *testing.T) {
	const side = 200
	for _, slope := range []float64{0.04, 0.15, 0.4, 0.8, 1.5, 2.6} { // steps a cell
		plane := func(x, y float64) float64 { return slope * (0.8*x + 0.6*y) }
		values := sampled(side, side, func(x, y float64) float64 { return math.Round(plane(x, y)) })
		Smooth(values, side, 1, false, poolOf(t, 2))
		for y := 50; y < side-50; y++ {
			for x := 50; x < side-50; x++ {
				i := y*side + x
				if rise := float64(values[i+1]-values[i]) / (0.8 * slope); math.Abs(rise-1) > 0.25 || math.Abs(float64(values[i])-plane(float64(x), float64(y))) > 0.2 {
					t.Fatalf("at a slope of %g, cell %d,%d is at %g, and rises %g times as fast as it should", slope, x, y, values[i], rise)
				}
			}
		}
	}
}

func TestSmoothingKeepsFlatsAndStaysWithinAStep(t *testing.T) {
	workers := poolOf(t, 1)
	rapid.Check(t, func(t *rapid.T) {
		const side = 64
		peak, isNoisy := rapid.Float64Range(3, 250).Draw(t, "peak"), rapid.Bool().Draw(t, "noisy")
		onPad := func(x, y int) bool { return x >= 28 && x < 36 && y >= 28 && y < 36 }
		before := sampled(side, side, func(x, y float64) float64 {
			if onPad(int(x), int(y)) {
				return math.Round(peak) + 5
			}
			return math.Round(peak * max(0, 1-math.Hypot(x-31, y-30)/25))
		})
		before[30*side+20] = 255
		values := slices.Clone(before)
		Smooth(values, side, 1, isNoisy, workers)
		for i, value := range values {
			isFlat := before[i] == 0 || onPad(i%side, i/side)
			if !(math.Abs(float64(value-before[i])) < 1) || isFlat && value != before[i] || !isFlat && value <= 0 {
				t.Fatalf("cell %d,%d went from %g to %g", i%side, i/side, before[i], value)
			}
		}
	})
}

func TestThreadsChangeNothing(t *testing.T) {
	const side = 257
	mended := func(threads int) []float32 {
		values := sampled(side, side, func(x, y float64) float64 { return math.Round(9 * math.Sqrt(math.Sin(x/50)*math.Cos(y/41)+0.3)) })
		workers := poolOf(t, threads)
		Fill(values, side, workers)
		Smooth(values, side, 1, false, workers)
		return values
	}
	if !slices.Equal(mended(1), mended(3)) {
		t.Error("one thread and three give different heights")
	}
}
