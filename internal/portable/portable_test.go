package portable

import (
	"math"
	"testing"
)

func TestAgainstTheStandardLibrary(t *testing.T) {
	for x := float32(1e-20); x < 1e20; x *= 1.0013 {
		if gap := float64(Rsqrt(x))*math.Sqrt(float64(x)) - 1; math.Abs(gap) > 5e-6 {
			t.Fatalf("Rsqrt(%g) is off by %g", x, gap)
		}
		if gap := float64(Recip(x))*float64(x) - 1; math.Abs(gap) > 2e-7 {
			t.Fatalf("Recip(%g) is off by %g", x, gap)
		}
		if gap := float64(Rcbrt(x))*math.Cbrt(float64(x)) - 1; math.Abs(gap) > 2e-5 {
			t.Fatalf("Rcbrt(%g) is off by %g", x, gap)
		}
		for _, y := range []float64{0, 0.1, 0.45, 1.1} {
			if gap := Pow(float64(x), y)/math.Pow(float64(x), y) - 1; math.Abs(gap) > 1e-10 {
				t.Fatalf("Pow(%g, %g) is off by %g", x, y, gap)
			}
		}
	}
	for degrees := -360.0; degrees <= 360; degrees += 0.7 {
		sin, cos := SinCos(degrees)
		if wantSin, wantCos := math.Sincos(degrees * math.Pi / 180); math.Hypot(sin-wantSin, cos-wantCos) > 1e-13 {
			t.Fatalf("SinCos(%g) is %v, %v", degrees, sin, cos)
		}
	}
}

func TestLog2AndExp2(t *testing.T) {
	for x := float32(1e-7); x < 1e30; x *= 1.37 {
		power := math.Log2(float64(x))
		if got := float64(Log2(x)); math.Abs(got-power) > 2e-4 {
			t.Errorf("Log2(%g) is %g, want %g", x, got, power)
		}
		if got, want := float64(Exp2(float32(power))), math.Exp2(float64(float32(power))); math.Abs(got/want-1) > 1e-5 {
			t.Errorf("Exp2(%g) is %g, want %g", power, got, want)
		}
	}
}
