package rowmath

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/simd"
)

// Each function is compared with its formula in float64, and its two kernels with each other.
func TestRowsFollowTheirFormulasWithTheSameBitsOnAnyProcessor(t *testing.T) {
	line := []float32{3, 5, 7, 9, 11, 13, 15, 17}
	parabola := []float32{1, 0, 1, 4, 9, 16, 25, 36} // which a Catmull-Rom curve follows exactly
	var tile Tile
	for i := range tile {
		tile[i] = float32(i%(TileSide+1)%2 + 2*(i/(TileSide+1)%2))
	}
	zigzag := func(x float64) float64 { return 1 - math.Abs(x-2*math.Floor(x/2)-1) }
	clamp := func(x, low, high float64) float64 { return min(max(x, low), high) }
	each := func(cell func(a, b float32) float32) func(r, a, b []float32) {
		return func(r, a, b []float32) {
			for i := range r {
				r[i] = cell(a[i], b[i])
			}
		}
	}
	cases := map[string]struct {
		rows func(r, a, b []float32)
		cell func(r, a, b float64) float64
	}{
		"Fill": {func(r, _, _ []float32) { Fill(r, 2) }, func(_, _, _ float64) float64 { return 2 }},
		"Scale": {func(r, a, _ []float32) { Scale(r, a, 2, 3) },
			func(_, a, _ float64) float64 { return (a + 2) * 3 }},
		"AddScaled": {func(r, a, b []float32) { AddScaled(r, a, b, 0.3) },
			func(_, a, b float64) float64 { return a + 0.3*b }},
		"Multiply": {Multiply, func(_, a, b float64) float64 { return a * b }},
		"Difference": {func(r, a, b []float32) { Difference(r, a, b, 3) },
			func(_, a, b float64) float64 { return 3 * (a - b) }},
		"AddProduct": {AddProduct, func(r, a, b float64) float64 { return r + a*b }},
		"Length":     {Length, func(_, a, b float64) float64 { return math.Hypot(a, b) }},
		"Clamp": {func(r, _, _ []float32) { Clamp(r, -1, 2) },
			func(r, _, _ float64) float64 { return clamp(r, -1, 2) }},
		"Ease": {func(r, a, _ []float32) { Ease(r, a, 4, -0.125) }, func(_, a, _ float64) float64 {
			share := clamp((4-a)/8, 0, 1)
			return 3*share*share - 2*share*share*share
		}},
		"Angle": {each(func(a, b float32) float32 { return Angle(max(a, 0), b) }),
			func(_, a, b float64) float64 { return math.Atan2(max(a, 0), b) * 180 / math.Pi }},
		"Mix": {func(r, a, b []float32) { Mix(r, a, b, 0.3) }, func(_, a, b float64) float64 { return 0.7*a + 0.3*b }},
		"MixSmoothly": {func(r, a, b []float32) { MixSmoothly(r, r, a, b, r, 0.5) },
			func(r, a, b float64) float64 { return (9*a + 9*b - 2*r) / 16 }},
		"LookUp": {func(r, a, _ []float32) { LookUp(r, line, a) },
			func(_, a, _ float64) float64 { return 3 + 2*clamp(a, 0, 6) }},
		"LookUpSmoothly": {func(r, a, _ []float32) { LookUpSmoothly(r, parabola, a) },
			func(_, a, _ float64) float64 { return math.Pow(clamp(a, 0, 4), 2) }},
		"Tile.At": {each(tile.At), func(_, a, b float64) float64 { return zigzag(a) + 2*zigzag(b) }},
	}
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 40).Draw(t, "cells")
		draw := rapid.SliceOfN(rapid.Float32Range(-9, 9), n, n)
		r, a := draw.Draw(t, "row"), draw.Draw(t, "a")
		b := rapid.SliceOfN(rapid.Float32Range(0.5, 9), n, n).Draw(t, "b")
		for name, c := range cases {
			results := [2][]float32{slices.Clone(r), slices.Clone(r)}
			simd.Without(func() { c.rows(results[0], a, b) })
			c.rows(results[1], a, b)
			for i, got := range results[0] {
				want := c.cell(float64(r[i]), float64(a[i]), float64(b[i]))
				if !(math.Abs(float64(got)-want) <= 1e-3) || got != results[1][i] {
					t.Fatalf("%s gives %g in Go and %g in vectors, and not %g", name, got, results[1][i], want)
				}
			}
		}
		clear(r)
		wasZero := IsZero(r)
		r[rapid.IntRange(0, n-1).Draw(t, "cell")] = 1e-30
		if !wasZero || IsZero(r) {
			t.Fatalf("IsZero is wrong about %v, or about zeros", r)
		}
	})
}

func TestACallAllocatesNothing(t *testing.T) {
	allocations := testing.AllocsPerRun(10, func() {
		var row, other [40]float32
		AddScaled(row[:], row[:], other[:], 2)
		LookUp(row[:], other[:], row[:])
		IsZero(row[:])
	})
	if allocations > 0 && !kernel.Watched {
		t.Errorf("it allocates %g times", allocations)
	}
}
